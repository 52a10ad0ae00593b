/*
 * Deflate and Fletcher-32 notice a cut themselves. LZF and szip are checked as they run. N-bit and
 * scale-offset pack each element into the same number of bits, so the size that they need is known
 * beforehand.
 */
#include "formats/hdf5/program/cuts.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <lzf.h>
#include <szlib.h>

/* Whether LZF gives whole elements, and not the bits that another filter has packed. */
static bool is_lzf_whole;

/* h5py's own filter. Its third parameter is the size of a chunk, which a checksum before it adds to. */
static size_t undo_lzf(unsigned flags, size_t count, const unsigned *parameters, size_t size_bytes,
                       size_t *room_bytes, void **bytes)
{
    if (!(flags & H5Z_FLAG_REVERSE) || count < 3 || parameters[2] > MOST_CHUNK_BYTES || !size_bytes)
        return 0;
    unsigned most_bytes = (unsigned)codecs_most_encoded_bytes(parameters[2]);
    void *decoded = H5allocate_memory(most_bytes, false);
    size_t decoded_bytes = decoded ? lzf_decompress(*bytes, (unsigned)size_bytes, decoded, most_bytes) : 0;
    if (!decoded_bytes || (is_lzf_whole && decoded_bytes < parameters[2])) {
        H5free_memory(decoded);
        library_note_cause("its LZF data is cut short or corrupt");
        return 0;
    }
    H5free_memory(*bytes);
    *bytes = decoded;
    *room_bytes = most_bytes;
    return decoded_bytes;
}

bool cuts_start(void)
{
    static const H5Z_class2_t lzf = {H5Z_CLASS_T_VERS, FILTER_LZF, 0, 1, "lzf", .filter = undo_lzf};
    return H5Zregister(&lzf) >= 0;
}

/* What libaec last decoded: samples, and how many of them a line has once it is padded to whole blocks. */
static struct {
    size_t sample_bytes, count, line_length;
} decoded_samples;

/* A built-in filter cannot be replaced, so these two stand between it and the libraries that it calls. */
__attribute__((visibility("default"))) int aec_buffer_decode(struct aec_stream *strm)
{
    __typeof__(&aec_buffer_decode) decode = dlsym(RTLD_NEXT, __func__);
    int status = decode(strm);
    decoded_samples.sample_bytes = strm->bits_per_sample > 16 ? 4 : strm->bits_per_sample > 8 ? 2 : 1;
    decoded_samples.count = strm->total_out / decoded_samples.sample_bytes;
    decoded_samples.line_length = (size_t)strm->rsi * strm->block_size;
    return status;
}

/* If lines are padded, libsz claims the full size whatever libaec gave it. */
static bool has_all_samples(size_t wanted_bytes, size_t line_length)
{
    size_t wanted = wanted_bytes / decoded_samples.sample_bytes;
    size_t lines_before_last = wanted ? (wanted - 1) / line_length : 0;
    return decoded_samples.count >= wanted + lines_before_last * (decoded_samples.line_length - line_length);
}

__attribute__((visibility("default"))) int
SZ_BufftoBuffDecompress(void *dest, size_t *destLen, const void *source, size_t sourceLen, SZ_com_t *param)
{
    __typeof__(&SZ_BufftoBuffDecompress) decompress = dlsym(RTLD_NEXT, __func__);
    size_t wanted_bytes = *destLen;
    decoded_samples.sample_bytes = 0;
    bool is_whole = decompress(dest, destLen, source, sourceLen, param) == SZ_OK && *destLen >= wanted_bytes;
    if (is_whole &&
        (!decoded_samples.sample_bytes || has_all_samples(wanted_bytes, (size_t)param->pixels_per_scanline)))
        return SZ_OK;
    library_note_cause("its szip data is cut short or corrupt");
    return SZ_PARAM_ERROR;
}

/* Scale-offset's header starts with the number of bits, in a byte that no shuffle moves. */
static uint64_t needed_bytes_of(const selection *chosen, uint64_t count, uint32_t skipped, uint8_t first_byte)
{
    enum { SCALE_OFFSET_HEADER_BYTES = 21 };
    SCOPED_HANDLE type = H5Dget_type(chosen->dataset);
    if (skipped >> chosen->filters.last_resizing_index & 1)
        return count * H5Tget_size(type);
    if (chosen->filters.last_resizing == H5Z_FILTER_NBIT)
        return count * H5Tget_precision(type) / 8;
    bool is_scaled = chosen->filters.last_resizing == H5Z_FILTER_SCALEOFFSET;
    return is_scaled ? SCALE_OFFSET_HEADER_BYTES + count * first_byte / 8 : 0;
}

situ_status cuts_check(const selection *chosen, const hsize_t *start, uint64_t stored_bytes, uint8_t *room,
                       size_t room_bytes, situ_error *error)
{
    bool has_one_compressor = chosen->storage == H5D_CHUNKED && chosen->filters.resizing_count == 1;
    is_lzf_whole = has_one_compressor;
    if (!has_one_compressor || stored_bytes >= room_bytes)
        return SITU_OK;
    uint32_t skipped;
    if (H5Dread_chunk(chosen->dataset, H5P_DEFAULT, start, &skipped, room) < 0)
        return library_fail(error, "a chunk");
    uint64_t needed_bytes =
        needed_bytes_of(chosen, room_bytes / chosen->layout.element_bytes, skipped, room[0]);
    if (stored_bytes >= needed_bytes)
        return SITU_OK;
    return situ_fail(error, SITU_INVALID,
                     "it is cut short: a chunk needs %" PRIu64 " bytes, and has %" PRIu64, needed_bytes,
                     stored_bytes);
}
