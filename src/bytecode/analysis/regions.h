/* Data flow between the loops of one method: an array that one loop fills and only one other loop reads. */
#ifndef SITU_BYTECODE_ANALYSIS_REGIONS_H
#define SITU_BYTECODE_ANALYSIS_REGIONS_H

#include "base/vector.h"
#include "bytecode/analysis/loops.h"

/*
 * The array in the local is allocated, then used by the producer, then by the consumer, once each and by
 * nothing else but for its size or to close it. So it holds zeros before the producer and is dead after the
 * consumer.
 */
typedef struct {
    uint32_t local;
    uint32_t producer, consumer; /* numbers of loops */
} intermediate;

typedef VECTOR(intermediate) intermediates;

/* False if memory ran out. */
bool regions_find(const java_method *method, const bytecode_loop *loops, size_t loop_count,
                  intermediates *out);

#endif
