/*
 * Where the elements of a shared array are. They are dealt to the ranks in turn, a block at a time, and a
 * rank keeps its blocks end to end. With blocks of 2 elements and 3 ranks:
 *
 *     element      0 1 2 3 4 5 6 7 8
 *     owner        0 0 1 1 2 2 0 0 1
 *     local_index  0 1 0 1 0 1 2 3 2
 */
#ifndef SITU_PGAS_SHARED_H
#define SITU_PGAS_SHARED_H

#include "pgas/runtime.h"

typedef struct {
    uint32_t owner;
    size_t local_index; /* among the owner's elements */
    size_t phase;       /* within the block */
} element_place;

static inline element_place shared_locate(const shared_array *array, size_t i)
{
    size_t block = i / array->block;
    size_t phase = i % array->block;
    if (block < pgas.ranks)
        return (element_place){(uint32_t)block, phase, phase};
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there is at least one rank */
    return (element_place){(uint32_t)(block % pgas.ranks), block / pgas.ranks * array->block + phase, phase};
}

/* How many of the elements before `end` a rank owns. */
size_t shared_count_owned(const shared_array *array, uint32_t rank, size_t end);

/* Refuses a NULL or freed array, and elements that it does not have. */
situ_status shared_check(const shared_array *array, size_t first, size_t count, situ_error *error);

#endif
