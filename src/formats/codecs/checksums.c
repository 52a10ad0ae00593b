/*
 * HDF5 exports no function for its Fletcher-32. It has two sums modulo 65535: one of the big-endian 16-bit
 * words, and one of the first sum after each word. Swapping a word's bytes multiplies it by 256 modulo 65535,
 * so the words are summed as they lie, and the results are swapped. Within a block of rows, each lane of a
 * vector keeps both sums for its own column.
 */
#include "formats/codecs/checksums.h"

#include <stdbool.h>
#include <string.h>

#include "formats/codecs/libraries.h"

/* With more rows, a lane's second sum could pass 32 bits. */
enum { LANES = 16, ROW_BYTES = 2 * LANES, MOST_ROWS = 360, MODULUS = 65535 };
typedef uint16_t word_vector __attribute__((vector_size(2 * LANES)));
typedef uint32_t sum_vector __attribute__((vector_size(4 * LANES)));

typedef struct {
    uint64_t first, second;
} fletcher_sums;

/* A multiple of the modulus is written as the modulus, unless all words were 0. */
static uint64_t reduce(uint64_t sum)
{
    return sum ? (sum - 1) % MODULUS + 1 : 0;
}

static void add_rows(fletcher_sums *sums, const uint8_t *bytes, size_t rows)
{
    sum_vector first = {0}, second = {0};
    for (size_t row = 0; row < rows; row++) {
        word_vector words;
        memcpy(&words, bytes + row * ROW_BYTES, ROW_BYTES);
        first += __builtin_convertvector(words, sum_vector);
        second += first;
    }
    sums->second += sums->first * rows * LANES;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        sums->first += first[lane];
        sums->second += (uint64_t)second[lane] * LANES - first[lane] * lane;
    }
    *sums = (fletcher_sums){reduce(sums->first), reduce(sums->second)};
}

static situ_status judge(const char *name, bool is_right, situ_error *error)
{
    return is_right ? SITU_OK
                    : situ_fail(error, SITU_INVALID, "its %s checksum is wrong, so it is corrupt", name);
}

situ_status verify_fletcher32(const uint8_t *bytes, size_t size_bytes, uint32_t stored, situ_error *error)
{
    fletcher_sums sums = {0};
    size_t done = 0;
    for (size_t rows; (rows = (size_bytes - done) / ROW_BYTES) > 0; done += rows * ROW_BYTES) {
        rows = rows < MOST_ROWS ? rows : MOST_ROWS;
        add_rows(&sums, bytes + done, rows);
    }
    for (; done < size_bytes; done += 2) {
        sums.first += bytes[done] | (done + 1 < size_bytes ? bytes[done + 1] << 8 : 0);
        sums.second += sums.first;
    }
    uint32_t unswapped = (uint32_t)(reduce(sums.second) << 16 | reduce(sums.first));
    uint32_t swapped = (unswapped & 0x00ff00ff) << 8 | (unswapped >> 8 & 0x00ff00ff);
    /* Before 1.6.3, HDF5 did not swap, and it still accepts that. */
    return judge("Fletcher-32", stored == swapped || stored == unswapped, error);
}

situ_status verify_crc32c(const uint8_t *bytes, size_t size_bytes, uint32_t stored, situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_ISAL, &call, error));
    return judge("CRC-32C", stored == ~call->crc32_iscsi((uint8_t *)bytes, (int)size_bytes, UINT32_MAX),
                 error);
}

situ_status verify_crc32(const uint8_t *bytes, size_t size_bytes, uint32_t stored, situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_DEFLATE, &call, error));
    return judge("CRC-32", stored == call->libdeflate_crc32(0, bytes, size_bytes), error);
}

situ_status verify_adler32(const uint8_t *bytes, size_t size_bytes, uint32_t stored, situ_error *error)
{
    const codec_functions *call;
    SITU_TRY(codec_library_load(LIBRARY_DEFLATE, &call, error));
    return judge("Adler-32", stored == call->libdeflate_adler32(1, bytes, size_bytes), error);
}
