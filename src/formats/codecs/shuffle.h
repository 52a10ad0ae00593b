/* Shuffled data has the first byte of each element, then the second of each, and so on, and then the rest. */
#ifndef SITU_FORMATS_CODECS_SHUFFLE_H
#define SITU_FORMATS_CODECS_SHUFFLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size_bytes;
    size_t element_bytes; /* at least 1 */
} shuffled_data;

/* Writes the first `to_bytes` of the original. */
void unshuffle(const shuffled_data *from, uint8_t *to, size_t to_bytes);

/* One byte of the original. */
uint8_t unshuffle_byte(const shuffled_data *from, size_t position);

#endif
