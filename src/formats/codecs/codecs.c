/*
 * A chain is undone from its end. A checksum is verified where the data lies. Each other codec writes to the
 * stage of the room that it does not read, but the chain's first writes straight to the result.
 */
#include "formats/codecs/codecs.h"

#include <string.h>

#include "formats/codecs/checksums.h"
#include "formats/codecs/compressors.h"
#include "formats/codecs/shuffle.h"

static const struct {
    decompressor *decompress;
    checksum_verifier *verify;
    bool is_at_start;
} kinds[] = {
    [CODEC_ZLIB] = {.decompress = decompress_zlib},
    [CODEC_GZIP] = {.decompress = decompress_gzip},
    [CODEC_ZSTD] = {.decompress = decompress_zstd},
    [CODEC_BLOSC] = {.decompress = decompress_blosc},
    [CODEC_LZ4] = {.decompress = decompress_lz4},
    [CODEC_BZIP2] = {.decompress = decompress_bzip2},
    [CODEC_XZ] = {.decompress = decompress_xz},
    [CODEC_SHUFFLE] = {0},
    [CODEC_FLETCHER32] = {.verify = verify_fletcher32},
    [CODEC_CRC32C] = {.verify = verify_crc32c},
    [CODEC_CRC32] = {.verify = verify_crc32, .is_at_start = true},
    [CODEC_ADLER32] = {.verify = verify_adler32, .is_at_start = true},
};

typedef struct {
    const uint8_t *bytes;
    size_t size_bytes;
} stage_data;

static situ_status refuse_size(size_t found_bytes, size_t wanted_bytes, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "it is %s: it decodes to %zu bytes, and a chunk has %zu",
                     found_bytes < wanted_bytes ? "cut short" : "too long", found_bytes, wanted_bytes);
}

static situ_status strip_checksum(codec_kind kind, stage_data *data, situ_error *error)
{
    if (data->size_bytes < CHECKSUM_BYTES)
        return situ_fail(error, SITU_INVALID, "it is cut short: its checksum is missing");
    uint32_t stored;
    data->size_bytes -= CHECKSUM_BYTES;
    memcpy(&stored, data->bytes + (kinds[kind].is_at_start ? 0 : data->size_bytes), CHECKSUM_BYTES);
    data->bytes += kinds[kind].is_at_start ? CHECKSUM_BYTES : 0;
    return kinds[kind].verify(data->bytes, data->size_bytes, stored, error);
}

static shuffled_data as_shuffled(const codec *shuffle, stage_data data)
{
    return (shuffled_data){data.bytes, data.size_bytes, shuffle->element_bytes ? shuffle->element_bytes : 1};
}

static situ_status transform(const codec *self, stage_data *data, uint8_t *to, size_t room_bytes,
                             situ_error *error)
{
    stage_data from = *data;
    *data = (stage_data){to, room_bytes};
    if (self->kind != CODEC_SHUFFLE)
        return kinds[self->kind].decompress(from.bytes, from.size_bytes, to, &data->size_bytes, error);
    if (from.size_bytes > room_bytes)
        return refuse_size(from.size_bytes, room_bytes, error);
    shuffled_data shuffled = as_shuffled(self, from);
    unshuffle(&shuffled, to, from.size_bytes);
    data->size_bytes = from.size_bytes;
    return SITU_OK;
}

/* NetCDF shuffles the checksum with the elements. Picking it out saves a copy of the chunk. */
static situ_status unshuffle_checked(const codec *shuffle, stage_data data, uint8_t *to, size_t to_bytes,
                                     situ_error *error)
{
    shuffled_data shuffled = as_shuffled(shuffle, data);
    uint32_t stored = 0;
    for (size_t i = 0; i < CHECKSUM_BYTES; i++)
        stored |= (uint32_t)unshuffle_byte(&shuffled, to_bytes + i) << 8 * i;
    unshuffle(&shuffled, to, to_bytes);
    return verify_fletcher32(to, to_bytes, stored, error);
}

situ_status codecs_decode(const codec *chain, size_t count, const uint8_t *from, size_t from_bytes,
                          chunk_workspace *room, uint8_t *to, size_t to_bytes, situ_error *error)
{
    if (to_bytes > MOST_CHUNK_BYTES || from_bytes > codecs_most_encoded_bytes(MOST_CHUNK_BYTES))
        return situ_fail(error, SITU_LIMIT, "it has more bytes than the limit of %d", MOST_CHUNK_BYTES);
    stage_data data = {from_bytes ? from : (const uint8_t *)"", from_bytes};
    size_t stage_bytes = codecs_most_encoded_bytes(to_bytes), turn = 0;
    for (size_t i = count; i-- > 0;) {
        if (kinds[chain[i].kind].verify) {
            SITU_TRY(strip_checksum(chain[i].kind, &data, error));
        } else if (i == 0) {
            SITU_TRY(transform(&chain[i], &data, to, to_bytes, error));
        } else if (i == 1 && chain[1].kind == CODEC_SHUFFLE && chain[0].kind == CODEC_FLETCHER32 &&
                   data.size_bytes == to_bytes + CHECKSUM_BYTES) {
            return unshuffle_checked(&chain[i], data, to, to_bytes, error);
        } else {
            byte_buffer *stage = &room->stages[1 + turn++ % 2];
            if (!vector_reserve(stage, stage_bytes))
                return situ_fail_memory(error);
            SITU_TRY(transform(&chain[i], &data, stage->items, stage_bytes, error));
        }
    }
    if (data.size_bytes != to_bytes)
        return refuse_size(data.size_bytes, to_bytes, error);
    if (data.bytes != to)
        memcpy(to, data.bytes, to_bytes);
    return SITU_OK;
}
