/*
 * Runs a schedule in passes. Counting passes give each range the true starting values of the variables
 * that it needs. A trying pass finds where the nest stops, since writes to resident arrays cannot be undone.
 * The whole pass does the work; if it may stop or gathers, its staged writes wait until it is over.
 *
 * A range that runs out of budget (compiler/nests/budget.c) ends the job as a stop does. If nothing stopped
 * before it, the caller offers the rest again with a larger one.
 */
#ifndef SITU_RUNTIME_OFFLOAD_JOB_H
#define SITU_RUNTIME_OFFLOAD_JOB_H

#include "runtime/offload/schedule.h"
#include "runtime/offload/staged_rows.h"

typedef struct {
    const piece *source;
    size_t range; /* of gathered rows, which count from the place of its first append */
    row_update update;
} pending_update;

typedef VECTOR(pending_update) pending_updates;

typedef struct {
    const host_thread *home; /* in the session that has the resident arrays */
    const schedule *work;
    const uint64_t *inputs;
    int64_t least_budget; /* of a range */

    /* The rest is the job's own. */
    arena memory;
    uint64_t *addresses[KERNEL_MODE_COUNT]; /* of each pass's kernel, by device */
    uint64_t *before, *after;               /* the carried variables around each range */
    index_span *staged;                     /* by device and array: unchanged rows that the slot holds */
    int64_t limit;                          /* the first iteration that is known to stop, or the end */
    int64_t spent_budget; /* if the job ends because a range gave up: the budget that it had; else 0 */
    bool may_stop, is_peeking;
    bool appends_are_counted; /* `before` tells exactly where each range's appends end */
    pending_updates *updates; /* for each array */
    arena update_memory;
} nest_job;

/* Has no effect that the program can see. The caller is inside the sides, and releases the job in any case.
 */
situ_status job_prepare(nest_job *self);

/* Gives the carried variables as they are at `limit`. */
situ_status job_run(nest_job *self, uint64_t *variables);
void job_release(nest_job *self);

static inline size_t job_variable_count(const nest_job *self)
{
    return self->work->plan->facts->nest->loop->carried.count;
}

static inline uint64_t *job_before(const nest_job *self, size_t range)
{
    return self->before + range * job_variable_count(self);
}

static inline uint64_t *job_after(const nest_job *self, size_t range)
{
    return self->after + range * job_variable_count(self);
}

void job_set_linear_values(const nest_job *self, int64_t iteration, uint64_t *values);

/* round.c: one launch of pieces on different devices, as far as `limit`. It lowers that, and adds updates. */
situ_status job_run_round(nest_job *self, kernel_mode mode, const piece *const *pieces, size_t count);

/* round.c: how many rows an array gains while the carried variables go from the one to the other, and which.
 */
int64_t job_append_count(const nest_job *self, size_t array, const uint64_t *before, const uint64_t *after);
index_span job_appended_rows(const nest_job *self, size_t array, const uint64_t *before,
                             const uint64_t *after);

static inline int64_t job_most_budget(const nest_job *self)
{
    return kernel_devices_are_dpus(self->work->plan->devices) ? INT32_MAX : INT64_MAX;
}

#endif
