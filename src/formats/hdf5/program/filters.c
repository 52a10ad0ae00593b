#include "formats/hdf5/program/filters.h"

typedef struct {
    H5Z_filter_t number;
    const char *name;
    bool is_in_library, is_in_parent;
    codec_kind kind;
} known_filter;

/* The later ones are here for their names, which a file need not have. */
static const known_filter known_filters[] = {
    {H5Z_FILTER_DEFLATE, "deflate", true, true, CODEC_ZLIB},
    {H5Z_FILTER_SHUFFLE, "shuffle", true, true, CODEC_SHUFFLE},
    {H5Z_FILTER_FLETCHER32, "fletcher32", true, true, CODEC_FLETCHER32},
    {H5Z_FILTER_SZIP, "szip", .is_in_library = true},
    {H5Z_FILTER_NBIT, "nbit", .is_in_library = true},
    {H5Z_FILTER_SCALEOFFSET, "scale-offset", .is_in_library = true},
    {FILTER_LZF, "lzf", .is_in_library = true},
    {FILTER_BLOSC, "blosc", false, true, CODEC_BLOSC},
    {FILTER_ZSTD, "zstd", false, true, CODEC_ZSTD},
    {FILTER_BZIP2, "bzip2", false, true, CODEC_BZIP2},
    {32004, .name = "lz4"},
    {32008, .name = "bitshuffle"},
    {32013, .name = "zfp"},
    {32026, .name = "blosc2"},
};

static known_filter look_up(H5Z_filter_t number, const char *own_name)
{
    for (size_t i = 0; i < sizeof known_filters / sizeof *known_filters; i++)
        if (known_filters[i].number == number)
            return known_filters[i];
    return (known_filter){number, .name = *own_name ? own_name : "unnamed"};
}

static situ_status add_filter(hid_t creation, unsigned index, arena *memory, filter_chain *out,
                              situ_error *error)
{
    unsigned flags, parameter = 0;
    char own_name[64] = "";
    H5Z_filter_t number =
        H5Pget_filter2(creation, index, &flags, &(size_t){1}, &parameter, sizeof own_name, own_name, NULL);
    if (number < 0)
        return library_fail(error, "its filters");
    if (number == H5Z_FILTER_SHUFFLE && !parameter)
        return situ_fail(error, SITU_INVALID, "it is corrupt: its shuffle filter has no size of elements");
    if (number != H5Z_FILTER_SHUFFLE && number != H5Z_FILTER_FLETCHER32) {
        out->resizing_count++;
        out->last_resizing = number;
        out->last_resizing_index = index;
    }
    known_filter filter = look_up(number, own_name);
    out->codecs[index] = (codec){filter.kind, number == H5Z_FILTER_SHUFFLE ? parameter : 0};
    out->names = arena_format(memory, "%s%s%s", out->names, index ? ", " : "", filter.name);
    const char *title = arena_format(memory, "%s (number %d)", filter.name, number);
    if (!out->names || !title)
        return situ_fail_memory(error);
    if (filter.is_in_library && filter.is_in_parent)
        return SITU_OK;
    const char **first = filter.is_in_library  ? &out->only_in_library
                         : filter.is_in_parent ? &out->only_in_parent
                                               : &out->unknown;
    *first = *first ? *first : title;
    return SITU_OK;
}

situ_status filters_read(hid_t creation, arena *memory, filter_chain *out, situ_error *error)
{
    int count = H5Pget_nfilters(creation);
    if (count < 0 || count > HDF5_MOST_FILTERS)
        return library_fail(error, "its filters");
    *out = (filter_chain){.names = "", .count = (size_t)count};
    for (unsigned i = 0; i < out->count; i++)
        SITU_TRY(add_filter(creation, i, memory, out, error));
    return SITU_OK;
}
