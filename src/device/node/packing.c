/*
 * A packed message is a mark, which no request or reply begins with, and a zstd frame. Long messages are
 * mostly arrays of numbers, whose high bytes vary little. So the first bytes of all 8-byte words are put
 * together, then the second bytes, and so on.
 */
#include "device/node/packing.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "device/node/protocol.h"

enum { MARK = 0xff, LEAST_BYTES = 4096, WORD_BYTES = 8, LEVEL = 1 };

_Static_assert((int)NODE_KIND_COUNT < MARK && (int)SITU_INTERNAL < MARK, "no other message has the mark");

static void transpose(uint8_t *to, const uint8_t *from, size_t size_bytes, bool undoes)
{
    size_t words = size_bytes / WORD_BYTES;
    for (size_t byte = 0; byte < WORD_BYTES; byte++) {
        for (size_t word = 0; !undoes && word < words; word++)
            to[byte * words + word] = from[word * WORD_BYTES + byte];
        for (size_t word = 0; undoes && word < words; word++)
            to[word * WORD_BYTES + byte] = from[byte * words + word];
    }
    memcpy(to + words * WORD_BYTES, from + words * WORD_BYTES, size_bytes % WORD_BYTES);
}

size_t node_pack(void *message, size_t size_bytes)
{
    uint8_t *bytes = message, *transposed = size_bytes < LEAST_BYTES ? NULL : malloc(2 * size_bytes);
    if (!transposed)
        return size_bytes;
    transpose(transposed, bytes, size_bytes, false);
    uint8_t *frame = transposed + size_bytes;
    size_t frame_bytes = ZSTD_compress(frame, size_bytes - 1, transposed, size_bytes, LEVEL);
    if (!ZSTD_isError(frame_bytes)) {
        bytes[0] = MARK;
        memcpy(bytes + 1, frame, frame_bytes);
        size_bytes = 1 + frame_bytes;
    }
    free(transposed);
    return size_bytes;
}

bool node_is_packed(const void *message, size_t size_bytes)
{
    return size_bytes && *(const uint8_t *)message == MARK;
}

bool node_unpack(void *message, size_t *size_bytes, size_t capacity_bytes)
{
    uint8_t *bytes = message;
    if (*size_bytes > capacity_bytes || !node_is_packed(message, *size_bytes))
        return *size_bytes <= capacity_bytes;
    unsigned long long whole_bytes = ZSTD_getFrameContentSize(bytes + 1, *size_bytes - 1);
    uint8_t *transposed = whole_bytes && whole_bytes <= capacity_bytes ? malloc(whole_bytes) : NULL;
    bool is_whole =
        transposed && ZSTD_decompress(transposed, whole_bytes, bytes + 1, *size_bytes - 1) == whole_bytes;
    if (is_whole) {
        transpose(bytes, transposed, whole_bytes, true);
        *size_bytes = whole_bytes;
    }
    free(transposed);
    return is_whole;
}
