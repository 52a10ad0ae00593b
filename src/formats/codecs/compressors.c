/* No decompressor is kept between calls: making one costs far less than a chunk does. */
#include "formats/codecs/compressors.h"

#include <stdbool.h>
#include <string.h>

#include "formats/codecs/libraries.h"

static situ_status judge(const char *name, bool is_done, bool is_too_long, situ_error *error)
{
    if (is_done)
        return SITU_OK;
    return situ_fail(error, SITU_INVALID, "its %s data is corrupt or %s", name,
                     is_too_long ? "holds more than a chunk" : "cut short");
}

situ_status decompress_zlib(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                            situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_DEFLATE, &call, error));
    struct libdeflate_decompressor *state = call->libdeflate_alloc_decompressor();
    if (!state)
        return situ_fail_memory(error);
    enum libdeflate_result result =
        call->libdeflate_zlib_decompress(state, from, from_bytes, to, *to_bytes, to_bytes);
    call->libdeflate_free_decompressor(state);
    return judge("deflate", result == LIBDEFLATE_SUCCESS, result == LIBDEFLATE_INSUFFICIENT_SPACE, error);
}

/* There may be several members, and zeros after them. */
situ_status decompress_gzip(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                            situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_DEFLATE, &call, error));
    struct libdeflate_decompressor *state = call->libdeflate_alloc_decompressor();
    if (!state)
        return situ_fail_memory(error);
    enum libdeflate_result result;
    size_t used = 0, made = 0;
    do {
        size_t member_used = 0, member_made = 0;
        result = call->libdeflate_gzip_decompress_ex(state, from + used, from_bytes - used, to + made,
                                                     *to_bytes - made, &member_used, &member_made);
        used += member_used;
        made += member_made;
    } while (result == LIBDEFLATE_SUCCESS && used < from_bytes && from[used] != 0);
    call->libdeflate_free_decompressor(state);
    *to_bytes = made;
    return judge("gzip", result == LIBDEFLATE_SUCCESS, result == LIBDEFLATE_INSUFFICIENT_SPACE, error);
}

situ_status decompress_zstd(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                            situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_ZSTD, &call, error));
    *to_bytes = call->ZSTD_decompress(to, *to_bytes, from, from_bytes);
    ZSTD_ErrorCode result = call->ZSTD_getErrorCode(*to_bytes);
    if (result == ZSTD_error_memory_allocation)
        return situ_fail_memory(error);
    if (result == ZSTD_error_checksum_wrong)
        return situ_fail(error, SITU_INVALID, "its zstd checksum is wrong, so it is corrupt");
    return judge("zstd", result == ZSTD_error_no_error, result == ZSTD_error_dstSize_tooSmall, error);
}

situ_status decompress_blosc(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                             situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_BLOSC, &call, error));
    size_t claimed_bytes = 0;
    bool is_valid = call->blosc_cbuffer_validate(from, from_bytes, &claimed_bytes) == 0;
    SITU_TRY(judge("Blosc", is_valid && claimed_bytes <= *to_bytes, is_valid, error));
    int made = call->blosc_decompress_ctx(from, to, *to_bytes, 1);
    *to_bytes = claimed_bytes;
    return judge("Blosc", made >= 0 && (size_t)made == claimed_bytes, false, error);
}

situ_status decompress_lz4(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                           situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_LZ4, &call, error));
    uint32_t claimed_bytes;
    SITU_TRY(judge("LZ4", from_bytes >= sizeof claimed_bytes, false, error));
    memcpy(&claimed_bytes, from, sizeof claimed_bytes);
    SITU_TRY(judge("LZ4", claimed_bytes <= *to_bytes, true, error));
    int made = call->LZ4_decompress_safe((const char *)from + sizeof claimed_bytes, (char *)to,
                                         (int)(from_bytes - sizeof claimed_bytes), (int)claimed_bytes);
    *to_bytes = claimed_bytes;
    return judge("LZ4", made == (int)claimed_bytes, false, error);
}

situ_status decompress_bzip2(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                             situ_error *error)
{
    enum { DONE = 0, NO_MEMORY = -3, NO_ROOM = -8 };
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_BZIP2, &call, error));
    unsigned made = (unsigned)*to_bytes;
    int result =
        call->BZ2_bzBuffToBuffDecompress((char *)to, &made, (char *)from, (unsigned)from_bytes, 0, 0);
    *to_bytes = made;
    return result == NO_MEMORY ? situ_fail_memory(error)
                               : judge("bzip2", result == DONE, result == NO_ROOM, error);
}

situ_status decompress_xz(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                          situ_error *error)
{
    /* The strongest preset needs 65 MiB. */
    enum { DONE = 0, NO_MEMORY = 5, PAST_LIMIT = 6, NO_ROOM = 10, MOST_MEBIBYTES = 128 };
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_LZMA, &call, error));
    uint64_t limit_bytes = MOST_MEBIBYTES << 20;
    size_t used = 0, made = 0;
    int result =
        call->lzma_stream_buffer_decode(&limit_bytes, 0, NULL, from, &used, from_bytes, to, &made, *to_bytes);
    *to_bytes = made;
    if (result == PAST_LIMIT)
        return situ_fail(error, SITU_LIMIT, "its xz data needs more memory than the limit of %d MiB",
                         MOST_MEBIBYTES);
    return result == NO_MEMORY ? situ_fail_memory(error)
                               : judge("xz", result == DONE, result == NO_ROOM, error);
}
