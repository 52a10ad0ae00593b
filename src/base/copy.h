#ifndef SITU_BASE_COPY_H
#define SITU_BASE_COPY_H

#include <stdint.h>
#include <string.h>

/* memcpy for what is often one element: a copy of a constant size is one move, where a call costs ten. */
static inline void copy_small(void *to, const void *from, size_t size_bytes)
{
    if (size_bytes == 8)
        memcpy(to, from, 8);
    else if (size_bytes == 4)
        memcpy(to, from, 4);
    else if (size_bytes == 2)
        memcpy(to, from, 2);
    else if (size_bytes == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size_bytes);
}

static inline void copy_changed_units(size_t unit_bytes, uint8_t *target, const uint8_t *result,
                                      const uint8_t *original, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i += unit_bytes) {
        if (memcmp(result + i, original + i, unit_bytes) != 0)
            memcpy(target + i, result + i, unit_bytes);
    }
}

/* Writes only what differs from the original. A constant size makes each comparison one instruction. */
static inline void copy_changes(size_t element_bytes, uint8_t *target, const uint8_t *result,
                                const uint8_t *original, size_t size_bytes)
{
    if (element_bytes == sizeof(uint64_t))
        copy_changed_units(sizeof(uint64_t), target, result, original, size_bytes);
    else if (element_bytes == sizeof(uint32_t))
        copy_changed_units(sizeof(uint32_t), target, result, original, size_bytes);
    else if (element_bytes == sizeof(uint16_t))
        copy_changed_units(sizeof(uint16_t), target, result, original, size_bytes);
    else
        copy_changed_units(1, target, result, original, size_bytes);
}

#endif
