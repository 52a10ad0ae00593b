/*
 * A job is one run of a schedule: what its passes and their rounds share. A carried variable is one whose
 * value goes from each outer iteration to the next. The job keeps those as they are before and after each
 * iteration range, and the staged rows that have come back from devices but are not yet in their arrays.
 */
#ifndef SITU_RUNTIME_OFFLOAD_JOB_H
#define SITU_RUNTIME_OFFLOAD_JOB_H

#include "device/batch.h"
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
    device_batch *chain;  /* NULL, or a closed batch that takes the rounds which give the host nothing */

    /* The rest belongs to the job, its passes and their rounds. */
    arena memory;
    uint64_t *addresses[KERNEL_MODE_COUNT]; /* of each pass's kernel, by device */
    uint64_t *before, *after;               /* the carried variables around each range */
    index_span *staged;                     /* by device and array: unchanged rows that the slot holds */
    int64_t limit;                          /* the first iteration that is known to stop, or the end */
    int64_t spent_budget;     /* if the job ends because a range gave up: the budget that it had; else 0 */
    bool may_stop;            /* and no pass has yet found where */
    bool is_peeking;          /* the running pass takes only the last iteration of each range */
    bool appends_are_counted; /* `before` tells exactly where each range's appends end */
    pending_updates *updates; /* for each array */
    arena update_memory;
} nest_job;

/*
 * Gives the devices scratch memory and code, which has no effect that the program can see. The caller has
 * entered the devices, and releases the job in any case.
 */
situ_status job_prepare(nest_job *self);
void job_release(nest_job *self);

/* Sends cpus and nodes that have started the kernels which preparing would. It may be in a batch. */
situ_status job_send_kernels(const nest_job *self);

/* Installs one pass's kernel. Preparing has done so, except for a trying pass that counting may spare. */
situ_status job_install(nest_job *self, kernel_mode mode);

static inline const nest_facts *job_facts(const nest_job *self)
{
    return self->work->plan->facts;
}

static inline const nest_node *job_variable(const nest_job *self, size_t variable)
{
    return job_facts(self)->nest->loop->carried.items[variable];
}

static inline size_t job_variable_count(const nest_job *self)
{
    return job_facts(self)->nest->loop->carried.count;
}

static inline uint64_t *job_before(const nest_job *self, size_t range)
{
    return self->before + range * job_variable_count(self);
}

static inline uint64_t *job_after(const nest_job *self, size_t range)
{
    return self->after + range * job_variable_count(self);
}

/* Sets the variables that move by a fixed step, as they are before that iteration. */
void job_set_linear_values(const nest_job *self, int64_t iteration, uint64_t *values);

/* Where the array's next append goes. */
wide job_next_row(const nest_job *self, size_t array, const uint64_t *variables);

/* How many rows an array gains while the carried variables go from the one to the other, and which. */
int64_t job_append_count(const nest_job *self, size_t array, const uint64_t *before, const uint64_t *after);
index_span job_appended_rows(const nest_job *self, size_t array, const uint64_t *before,
                             const uint64_t *after);

/* Of what a finished job could have appended, the share that it did, but above 0; or 0 if it has no appends.
 */
double job_kept_share(const nest_job *self, const uint64_t *variables);

static inline int64_t job_most_budget(const nest_job *self)
{
    return kernel_devices_are_dpus(self->work->plan->devices) ? INT32_MAX : INT64_MAX;
}

#endif
