/*
 * Sixteen elements are put together at once, from one vector of each plane. A round interleaves the bytes of
 * the first half of the vectors with those of the second. With 2^n planes, n rounds give the elements.
 */
#include "formats/codecs/shuffle.h"

#include <string.h>

enum { LANES = 16, MOST_PLANES = 8 };
typedef uint8_t byte_vector __attribute__((vector_size(LANES)));

static inline __attribute__((always_inline)) void interleave(byte_vector *vectors, size_t planes)
{
    byte_vector mixed[MOST_PLANES];
#pragma unroll
    for (size_t i = 0; i < planes / 2; i++) {
        byte_vector one = vectors[i], other = vectors[i + planes / 2];
        mixed[2 * i] =
            __builtin_shufflevector(one, other, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        mixed[2 * i + 1] =
            __builtin_shufflevector(one, other, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
    memcpy(vectors, mixed, planes * sizeof *mixed);
}

/* Gives the number of elements that it wrote. */
static inline __attribute__((always_inline)) size_t join_planes(const uint8_t *from, size_t plane_bytes,
                                                                size_t planes, uint8_t *to, size_t count)
{
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        byte_vector vectors[MOST_PLANES];
#pragma unroll
        for (size_t plane = 0; plane < planes; plane++)
            memcpy(&vectors[plane], from + plane * plane_bytes + done, LANES);
#pragma unroll
        for (size_t joined = 1; joined < planes; joined *= 2)
            interleave(vectors, planes);
        memcpy(to + done * planes, vectors, planes * LANES);
    }
    return done;
}

void unshuffle(const shuffled_data *from, uint8_t *to, size_t to_bytes)
{
    const uint8_t *bytes = from->bytes;
    size_t planes = from->element_bytes, plane_bytes = from->size_bytes / planes, count = to_bytes / planes;
    size_t done = planes == 1   ? join_planes(bytes, plane_bytes, 1, to, count)
                  : planes == 2 ? join_planes(bytes, plane_bytes, 2, to, count)
                  : planes == 4 ? join_planes(bytes, plane_bytes, 4, to, count)
                  : planes == 8 ? join_planes(bytes, plane_bytes, 8, to, count)
                                : 0;
    for (; done < count; done++)
        for (size_t plane = 0; plane < planes; plane++)
            to[done * planes + plane] = bytes[plane * plane_bytes + done];
    for (size_t position = count * planes; position < to_bytes; position++)
        to[position] = unshuffle_byte(from, position);
}

uint8_t unshuffle_byte(const shuffled_data *from, size_t position)
{
    size_t plane_bytes = from->size_bytes / from->element_bytes, element = position / from->element_bytes;
    return from
        ->bytes[element < plane_bytes ? position % from->element_bytes * plane_bytes + element : position];
}
