/*
 * Version 2 has an order, filters and a compressor, all from numcodecs. Version 3 has one list: codecs of
 * arrays, then one that makes bytes, then codecs of bytes. The one that makes bytes may be a shard, which has
 * such a list for its chunks. Both versions become the same layout.
 */
#include "formats/zarr/pipeline.h"

#include <string.h>

#include "base/text.h"
#include "formats/zarr/types.h"

#define NUMCODECS "numcodecs."
#define SHARDS "sharding_indexed"

typedef struct {
    const char *name;
    codec_kind kind;
    bool is_standard;     /* version 3 has it without the prefix */
    const char *location; /* of a checksum */
} byte_codec;

static const byte_codec byte_codecs[] = {
    {"blosc", CODEC_BLOSC, true, NULL},      {"gzip", CODEC_GZIP, true, NULL},
    {"zstd", CODEC_ZSTD, true, NULL},        {"crc32c", CODEC_CRC32C, true, "end"},
    {"zlib", CODEC_ZLIB, false, NULL},       {"lz4", CODEC_LZ4, false, NULL},
    {"bz2", CODEC_BZIP2, false, NULL},       {"lzma", CODEC_XZ, false, NULL},
    {"shuffle", CODEC_SHUFFLE, false, NULL}, {"fletcher32", CODEC_FLETCHER32, false, "end"},
    {"crc32", CODEC_CRC32, false, "start"},  {"adler32", CODEC_ADLER32, false, "start"},
};

/* One codec of either version. */
typedef struct {
    const char *name, *short_name;
    bool is_from_numcodecs;
    const json_t *settings;
} codec_entry;

static codec_entry entry_of(int version, const json_t *value)
{
    if (version == 2) {
        const char *name = zarr_json_name(json_object_get(value, "id"));
        return (codec_entry){name, name, true, value};
    }
    const char *name = zarr_json_name(value);
    bool has_prefix = text_starts_with(name, NUMCODECS);
    return (codec_entry){name, name + (has_prefix ? strlen(NUMCODECS) : 0), has_prefix,
                         json_object_get(value, "configuration")};
}

static bool is_numcodec(const codec_entry *entry, const char *name)
{
    return entry->is_from_numcodecs && strcmp(entry->short_name, name) == 0;
}

static situ_status refuse(const codec_entry *entry, const char *when, situ_error *error)
{
    return situ_fail(error, SITU_UNSUPPORTED, "the codec '%.100s' is not supported%s", entry->name, when);
}

static situ_status reject(const codec_entry *entry, const char *setting, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "its codec '%.100s' has no valid '%s'", entry->name, setting);
}

bool zarr_read_sizes(const json_t *list, size_t rank, uint64_t least, uint64_t *out)
{
    if (!json_is_array(list) || json_array_size(list) != rank)
        return false;
    for (size_t i = 0; i < rank; i++)
        if (!zarr_json_unsigned(json_array_get(list, i), &out[i]) || out[i] < least)
            return false;
    return true;
}

static const byte_codec *find_byte_codec(const codec_entry *entry)
{
    for (size_t i = 0; i < sizeof byte_codecs / sizeof *byte_codecs; i++)
        if (strcmp(entry->short_name, byte_codecs[i].name) == 0 &&
            (entry->is_from_numcodecs || byte_codecs[i].is_standard))
            return &byte_codecs[i];
    return NULL;
}

static situ_status add_byte_codec(const codec_entry *entry, zarr_layout *layout, situ_error *error)
{
    const byte_codec *known = find_byte_codec(entry);
    if (!known)
        return refuse(entry, "", error);
    const json_t *location = json_object_get(entry->settings, "location");
    if (known->location && !zarr_json_is_absent(location) && !zarr_json_is(location, known->location))
        return refuse(entry, " with the checksum at that location", error);
    const json_t *format = json_object_get(entry->settings, "format");
    if (known->kind == CODEC_XZ && format && json_integer_value(format) != 1)
        return refuse(entry, " in any format but xz", error);
    const json_t *size = json_object_get(entry->settings, "elementsize");
    uint64_t element_bytes = layout->version == 2 ? 4 : layout->form.size_bytes;
    if (!zarr_json_is_absent(size) &&
        (!zarr_json_unsigned(size, &element_bytes) || element_bytes > UINT32_MAX))
        return reject(entry, "elementsize", error);
    if (layout->chain_count == ZARR_MOST_CODECS)
        return situ_fail(error, SITU_LIMIT, "it has more codecs than the limit of %d", ZARR_MOST_CODECS);
    layout->chain[layout->chain_count++] = (codec){known->kind, (uint32_t)element_bytes};
    return SITU_OK;
}

/* Whether a filter of numcodecs takes and gives the array's own type. */
static bool keeps_type(const codec_entry *entry, const zarr_layout *layout)
{
    const json_t *taken = json_object_get(entry->settings, "dtype");
    const json_t *given = json_object_get(entry->settings, "astype");
    element_form form;
    return (zarr_type_form(2, taken, &form) || zarr_type_form(3, taken, &form)) &&
           element_forms_equal(form, layout->form) &&
           (zarr_json_is_absent(given) || json_equal(taken, given));
}

static bool is_transposed(const zarr_layout *layout)
{
    for (size_t i = 0; i < layout->rank; i++)
        if (layout->order.of[i] != i)
            return true;
    return false;
}

static situ_status add_delta(const codec_entry *entry, zarr_layout *layout, situ_error *error)
{
    element_form form = layout->form;
    if (!keeps_type(entry, layout))
        return refuse(entry, " with a change of type", error);
    if (form.kind == FORM_BOOLEAN || (form.kind == FORM_FLOATING && form.size_bytes == 2))
        return refuse(entry, " for this type", error);
    if (layout->has_delta || layout->chain_count || (layout->version == 3 && is_transposed(layout)))
        return refuse(entry, " after another codec", error);
    layout->has_delta = true;
    return SITU_OK;
}

/* Rounding leaves nothing to undo. */
static bool only_rounds(const codec_entry *entry, const zarr_layout *layout)
{
    return strcmp(entry->short_name, "bitround") == 0 ||
           (is_numcodec(entry, "quantize") && keeps_type(entry, layout));
}

static situ_status add_filter(const json_t *value, zarr_layout *layout, situ_error *error)
{
    codec_entry entry = entry_of(2, value);
    if (only_rounds(&entry, layout))
        return SITU_OK;
    return (is_numcodec(&entry, "delta") ? add_delta : add_byte_codec)(&entry, layout, error);
}

static situ_status read_version_2(const json_t *metadata, zarr_layout *layout, situ_error *error)
{
    const json_t *order = json_object_get(metadata, "order"), *filters = json_object_get(metadata, "filters");
    if (!zarr_json_is(order, "C") && !zarr_json_is(order, "F"))
        return situ_fail(error, SITU_INVALID, "its 'order' is neither \"C\" nor \"F\"");
    for (size_t i = 0; zarr_json_is(order, "F") && i < layout->rank; i++)
        layout->order.of[i] = (uint8_t)(layout->rank - 1 - i);
    if (!zarr_json_is_absent(filters) && !json_is_array(filters))
        return situ_fail(error, SITU_INVALID, "its 'filters' is not a list");
    for (size_t i = 0; i < json_array_size(filters); i++)
        SITU_TRY(add_filter(json_array_get(filters, i), layout, error));
    const json_t *compressor = json_object_get(metadata, "compressor");
    return zarr_json_is_absent(compressor) ? SITU_OK : add_filter(compressor, layout, error);
}

static situ_status add_transpose(const codec_entry *entry, zarr_layout *layout, situ_error *error)
{
    if (layout->has_delta)
        return refuse(entry, " after delta", error);
    uint64_t order[ARRAY_MAX_RANK], seen = 0;
    if (!zarr_read_sizes(json_object_get(entry->settings, "order"), layout->rank, 0, order))
        return reject(entry, "order", error);
    zarr_order before = layout->order;
    for (size_t i = 0; i < layout->rank; i++) {
        if (order[i] >= layout->rank || seen >> order[i] & 1)
            return reject(entry, "order", error);
        seen |= UINT64_C(1) << order[i];
        layout->order.of[i] = before.of[order[i]];
    }
    return SITU_OK;
}

static situ_status read_endian(const codec_entry *entry, bool *is_big, situ_error *error)
{
    const json_t *endian = json_object_get(entry->settings, "endian");
    *is_big = zarr_json_is(endian, "big");
    return *is_big || zarr_json_is(endian, "little") ? SITU_OK : reject(entry, "endian", error);
}

static situ_status read_index_codecs(const codec_entry *shards, zarr_shard_layout *shard, situ_error *error)
{
    const json_t *list = json_object_get(shards->settings, "index_codecs");
    if (!json_array_size(list))
        return reject(shards, "index_codecs", error);
    for (size_t i = 0; i < json_array_size(list); i++) {
        codec_entry entry = entry_of(3, json_array_get(list, i));
        if (i > 1 || strcmp(entry.name, i == 0 ? "bytes" : "crc32c") != 0)
            return refuse(&entry, " at that place in a shard's index", error);
        if (i == 0)
            SITU_TRY(read_endian(&entry, &shard->index_is_big_endian, error));
    }
    shard->index_has_checksum = json_array_size(list) == 2;
    const json_t *location = json_object_get(shards->settings, "index_location");
    shard->index_is_first = zarr_json_is(location, "start");
    return !location || shard->index_is_first || zarr_json_is(location, "end")
               ? SITU_OK
               : reject(shards, "index_location", error);
}

/* The shard sees the array as the codecs before it have transposed it. */
static situ_status add_shards(const codec_entry *entry, zarr_layout *layout, situ_error *error)
{
    if (layout->is_sharded)
        return refuse(entry, " inside itself, for nested shards", error);
    if (layout->has_delta)
        return refuse(entry, " after delta", error);
    uint64_t inner[ARRAY_MAX_RANK];
    if (!zarr_read_sizes(json_object_get(entry->settings, "chunk_shape"), layout->rank, 1, inner))
        return reject(entry, "chunk_shape", error);
    zarr_shard_layout *shard = &layout->shard;
    *shard = (zarr_shard_layout){.order = layout->order, .chunk_count = 1};
    layout->is_sharded = true;
    for (size_t i = 0; i < layout->rank; i++) {
        size_t dimension = layout->order.of[i];
        if (layout->chunk[dimension] % inner[i])
            return situ_fail(error, SITU_INVALID,
                             "the shape of its chunks does not divide that of its shards");
        shard->chunks[dimension] = layout->chunk[dimension] / inner[i];
        layout->chunk[dimension] = inner[i];
        if (shard->chunks[dimension] > ZARR_MOST_SHARD_CHUNKS / shard->chunk_count)
            return situ_fail(error, SITU_LIMIT, "a shard of it has more chunks than the limit of %d",
                             ZARR_MOST_SHARD_CHUNKS);
        shard->chunk_count *= shard->chunks[dimension];
    }
    return read_index_codecs(entry, shard, error);
}

static situ_status add_array_codec(const codec_entry *entry, zarr_layout *layout, situ_error *error)
{
    if (only_rounds(entry, layout))
        return SITU_OK;
    if (strcmp(entry->name, "transpose") == 0)
        return add_transpose(entry, layout, error);
    if (is_numcodec(entry, "delta"))
        return add_delta(entry, layout, error);
    return refuse(entry, find_byte_codec(entry) ? " before 'bytes'" : "", error);
}

static situ_status read_version_3(const json_t *list, zarr_layout *layout, situ_error *error)
{
    bool has_bytes = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        codec_entry entry = entry_of(3, json_array_get(list, i));
        if (has_bytes) {
            SITU_TRY(add_byte_codec(&entry, layout, error));
        } else if (strcmp(entry.name, "bytes") == 0) {
            has_bytes = true;
            if (layout->form.size_bytes > 1)
                SITU_TRY(read_endian(&entry, &layout->form.big_endian, error));
        } else if (strcmp(entry.name, SHARDS) == 0) {
            SITU_TRY(add_shards(&entry, layout, error));
            codec_entry next = entry_of(3, json_array_get(list, i + 1));
            return i + 1 < json_array_size(list)
                       ? refuse(&next, " on whole shards", error)
                       : read_version_3(json_object_get(entry.settings, "codecs"), layout, error);
        } else {
            SITU_TRY(add_array_codec(&entry, layout, error));
        }
    }
    return has_bytes ? SITU_OK : situ_fail(error, SITU_INVALID, "its 'codecs' has none that makes bytes");
}

situ_status zarr_pipeline_read(const json_t *metadata, zarr_layout *layout, situ_error *error)
{
    for (size_t i = 0; i < layout->rank; i++)
        layout->order.of[i] = (uint8_t)i;
    return layout->version == 2 ? read_version_2(metadata, layout, error)
                                : read_version_3(json_object_get(metadata, "codecs"), layout, error);
}

enum { NAMES_BYTES = 300 };

static void append_name(char names[NAMES_BYTES], const char *name)
{
    size_t used = strlen(names);
    text_format(names + used, NAMES_BYTES - used, "%s%s", used ? ", " : "", name);
}

static void append_names(char names[NAMES_BYTES], int version, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        codec_entry entry = entry_of(version, json_array_get(list, i));
        bool is_shard = strcmp(entry.name, SHARDS) == 0;
        if (is_shard)
            append_names(names, version, json_object_get(entry.settings, "codecs"));
        if (strcmp(entry.name, "bytes") != 0)
            append_name(names, is_shard ? "shards" : entry.short_name);
    }
}

const char *zarr_pipeline_names(int version, const json_t *metadata, arena *memory)
{
    char names[NAMES_BYTES] = "";
    append_names(names, version, json_object_get(metadata, version == 2 ? "filters" : "codecs"));
    const json_t *compressor = json_object_get(metadata, "compressor");
    if (!zarr_json_is_absent(compressor))
        append_name(names, entry_of(2, compressor).name);
    return arena_copy(memory, names, strlen(names));
}
