/* The host's reads and writes of a resident array. */
#ifndef SITU_RUNTIME_ARRAYS_ACCESS_H
#define SITU_RUNTIME_ARRAYS_ACCESS_H

#include "runtime/arrays/array.h"

/* Positions count elements as they are stored, and the caller checks them. Values are a Java type's bits. */
situ_status array_get(const host_thread *self, resident_array *array, uint64_t position, uint64_t *bits);
situ_status array_set(const host_thread *self, resident_array *array, uint64_t position, uint64_t bits);

typedef struct {
    uint64_t position, bits;
} array_assignment;

/* Many writes through the cache, whose values the caller has checked: a list, or those of a run marked 1. */
situ_status array_set_each(const host_thread *self, resident_array *array, const array_assignment *writes,
                           size_t count);
situ_status array_set_marked(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                             const void *values, const uint8_t *marks);

/* Runs of elements of the array's Java type. These go round the cache. */
situ_status array_read(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                       void *to);
situ_status array_write(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                        const void *from);

enum { ARRAY_PEEK_BYTES = 2048 };

/*
 * Copies such a run, of at most that size, if reading it would be nothing but hits. The caller counts those
 * that it makes.
 */
bool array_peek(const resident_array *array, uint64_t position, size_t count, void *to);

/* Whether a read of that element would be a plain hit. */
bool array_has_cached(const resident_array *array, uint64_t position);

/* All that its cache has sent. */
uint64_t array_cache_messages(const resident_array *array);

#endif
