/*
 * A nest in phases (compiler/nests/phases/phasing.h), for one entry into its loop. A step is one phase, or
 * one window of a sweep, as a nest of its own on one device.
 *
 * Some arrays are held: they stay in the devices' scratch memory from step to step, and move only when a step
 * on another device uses them. These are the partial results, and the host's arrays that take their place in
 * code such as `sum[c] += t.get(d, c)`.
 */
#ifndef SITU_RUNTIME_OFFLOAD_PHASED_PLAN_H
#define SITU_RUNTIME_OFFLOAD_PHASED_PLAN_H

#include "compiler/nests/phases/phase_nests.h"
#include "runtime/offload/attempt.h"
#include "runtime/offload/job.h"
#include "runtime/offload/windows.h"

typedef struct {
    nest_plan plan;
    schedule work;
    nest_job job;
    bool is_idle; /* it has no effect, so it need not run */
} phase_step;

typedef struct {
    arena memory;
    nest_phasing phasing;
    phase_nests built;
    phase_windows windows;
    phase_step *steps; /* one for each window */

    size_t array_count; /* the nest's, and then those of the partial results */
    array_operand *arrays;
    array_binding *bindings;
    index_span *held_rows; /* for each array */
    uint64_t held_bytes;
    int64_t iterations; /* of the outer loop; fewer than all if their partial results would not fit */
    bool stores_early;  /* before the last phase, into the program's arrays */
    nest_cost cost;
} phased_plan;

/* False if the nest cannot run in phases, or does better whole. `out` is zeroed, and to be released. */
bool phased_plan_make(const attempt *entry, phased_plan *out);
void phased_plan_release(phased_plan *self);

static inline bool phased_step_holds(const phased_plan *self, const phase_step *step, size_t array)
{
    const array_facts *known = &step->plan.facts->arrays[array];
    return self->arrays[array].is_held && (known->is_read || known->is_written);
}

static inline uint64_t phased_held_bytes(const phased_plan *self, size_t array)
{
    return round_to_words(operand_bytes(&self->arrays[array], self->held_rows[array]));
}

#endif
