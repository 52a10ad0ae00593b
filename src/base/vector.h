/* A growing array that reports a failed allocation. A zeroed vector is empty and ready. */
#ifndef SITU_BASE_VECTOR_H
#define SITU_BASE_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define VECTOR(type)     \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

bool vector_grow(void *items_address, size_t *capacity, size_t wanted, size_t element_bytes);

/* Each gives false, and leaves the vector as it was, when memory runs out. */
#define vector_reserve(vector, wanted)                                                                      \
    ((wanted) <= (vector)->capacity || vector_grow((void *)&(vector)->items, &(vector)->capacity, (wanted), \
                                                   sizeof(__typeof__(*(vector)->items))))
#define vector_push(vector, ...)                      \
    (vector_reserve((vector), (vector)->count + 1) && \
     ((vector)->items[(vector)->count] = (__VA_ARGS__), ++(vector)->count))

#define vector_release(vector) \
    (free((void *)(vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

/* Visits each item through a pointer. The vector must not grow meanwhile. */
#define VECTOR_EACH(item, vector)                                \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items; \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

#endif
