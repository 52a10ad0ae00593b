/* An array that a nest uses, which is either a plain Java array or a resident one. */
#ifndef SITU_RUNTIME_OFFLOAD_ARRAY_OPERAND_H
#define SITU_RUNTIME_OFFLOAD_ARRAY_OPERAND_H

#include <stdio.h>

#include "compiler/kernels/request.h"
#include "runtime/arrays/array.h"

typedef struct {
    jobject object;           /* the program's array */
    resident_array *resident; /* NULL if the elements are in the host's heap */
    java_kind element;
    uint32_t rank;
    int64_t dimensions[NEST_MAX_RANK];
    element_layout layout;
    uint64_t row_bytes;
    bool is_held;         /* in scratch memory, where the caller has put it (phased_plan.h) */
    uint64_t held_offset; /* there, that row 0 would have, modulo 2^64 */
} array_operand;

/* Its dimensions must be set. */
void operand_describe_host(array_operand *array);

/* SITU_UNSUPPORTED says why kernels cannot use the array as the nest does. */
situ_status operand_describe_resident(const host_thread *self, array_operand *array);
situ_status operand_check_writes(const array_operand *array, bool is_summed, situ_error *error);

/* In Fortran order, a row's elements do not lie together, so it cannot be copied. */
static inline bool operand_is_transposed(const array_operand *array)
{
    return array->layout.adjacent_dimension + 1U != array->rank;
}

/* The type of a resident array whose elements are as wide. */
element_type operand_element_type(java_kind element);

static inline index_span operand_all_rows(const array_operand *array)
{
    return span_between(0, array->dimensions[0]);
}

static inline uint64_t operand_bytes(const array_operand *array, index_span rows)
{
    return (uint64_t)span_count(rows) * array->row_bytes;
}

/* These three are for a resident array. The first is where its elements lie. */
static inline array_store *operand_store(const array_operand *array)
{
    return array_store_of(array->resident);
}

/* Of an array with shards, the number of the one that has the row. */
size_t operand_shard_of(const array_operand *array, int64_t row);
situ_status operand_pin(const array_operand *array, uint32_t device, index_span rows, pinned_rows *out,
                        situ_error *error);

static inline size_t operand_shard_count(const array_operand *array)
{
    return array->resident ? operand_store(array)->shard_count : 0;
}

/* Whether that device can pin those rows, to use them where they lie. */
bool operand_is_on(const array_operand *array, uint32_t device, index_span rows);

/* In elements. */
uint64_t operand_stride(const array_operand *array, uint32_t dimension);

/* As in "resident double[40][50]". */
void operand_print(const array_operand *array, FILE *out);

#endif
