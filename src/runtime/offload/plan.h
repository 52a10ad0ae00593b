/* All that follows from a nest and its inputs alone. A loop keeps it for as long as they stay the same. */
#ifndef SITU_RUNTIME_OFFLOAD_PLAN_H
#define SITU_RUNTIME_OFFLOAD_PLAN_H

#include "compiler/nests/filtering.h"
#include "runtime/offload/array_operand.h"
#include "runtime/offload/kernel_devices.h"

enum { KERNEL_MODE_COUNT = KERNEL_WHOLE + 1 };

typedef struct {
    kernel_request request;
    planned_kernel *kernel; /* NULL if the nest has no such pass */
    bool *uses;             /* for each array */
} planned_pass;

typedef struct {
    nest_facts *facts; /* its arena holds the rest */
    element_layout *layouts;
    bool stops_only_when_full; /* nothing can stop it but an append past the end; no counter is negative */
    bool writes_resident;

    bool has_no_phases;  /* they were tried, and cannot be or do not pay */
    bool is_distributed; /* whether the loop's parts are for this plan */
    bool has_statement;  /* whether `statement` is known yet */
    filter_statement statement;

    kernel_devices *devices; /* NULL until plan_kernels */
    planned_pass passes[KERNEL_MODE_COUNT];
    uint32_t workers;
    uint32_t counting_passes;
    bool peeks;   /* the first counting pass needs only the last iteration of each range */
    bool gathers; /* in place of counting, each range appends to scratch memory of its own */
} nest_plan;

/* Replaces the plan unless it was made for the same. A zeroed plan is empty. */
situ_status plan_update(nest_plan *plan, const nest *source, const nest_binding *binding,
                        const array_operand *arrays, situ_error *error);
void plan_release(nest_plan *plan);

/* Does nothing the second time. */
situ_status plan_kernels(nest_plan *plan, kernel_devices *devices, const host_thread *user);

/* Counting may show that no append fails, and then there is nothing to try. */
static inline bool plan_counts_instead_of_trying(const nest_plan *plan)
{
    return plan->stops_only_when_full && plan->facts->counting_passes;
}

static inline bool plan_appends(const nest_plan *plan, size_t array)
{
    return facts_is_appended(plan->facts, array);
}

static inline bool plan_gathers(const nest_plan *plan, size_t array)
{
    return plan->gathers && plan_appends(plan, array);
}

static inline size_t plan_array_count(const nest_plan *plan)
{
    return plan->facts->nest->arrays.count;
}

#endif
