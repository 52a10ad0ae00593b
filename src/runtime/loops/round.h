/*
 * A round takes the host's objects as they are, has one or more workers run iterations, and brings the
 * changes back. Each worker has a *share* of the iterations. All but the first are speculative: they start
 * from the same state, and count only if the shares before them changed nothing that they could have seen.
 */
#ifndef SITU_RUNTIME_LOOPS_ROUND_H
#define SITU_RUNTIME_LOOPS_ROUND_H

#include "runtime/loops/changes.h"
#include "runtime/loops/views.h"

typedef struct {
    uint32_t worker;
    uint64_t most_iterations;
    counter_range counter; /* only if there are several shares */

    bool has_failed;        /* at a request */
    uint8_t *outcome_start; /* outcomes.h */
    bool has_outcome_start; /* or else only the end of a vm_loop_newest */
    size_t newest_bytes;
    loop_changes changes;
} loop_share;

/* What a device has of a round. */
typedef struct {
    bool is_used;
    vm_ref bits, references;
    VECTOR(device_view) views;
    VECTOR(vm_loop_answer) answers;
    size_t first_answer_count; /* that all devices have; the others were asked for during the round */
} round_device;

/* The owner sets the first six members, and the rest start as zero. */
typedef struct loop_round {
    general_loop *loop;
    jlongArray bits;
    jobjectArray references;
    uint64_t most_state_bytes, most_opened_bytes;
    int64_t counter_end; /* that is expected, or 0 */

    uint64_t most_nanos, most_survivor_bytes; /* for each share; set before they are dealt */
    round_device *devices;
    loop_arrays arrays;
    VECTOR(loop_share) shares;
    uint64_t least_patience_nanos, started_nanos, asked_nanos, first_ended_nanos;
    uint64_t host_call_count, launch_count;
    size_t argument_bytes;     /* of a worker's newest objects, the most that a host call has used */
    uint32_t checkpoint_count; /* those between two host calls count as one */
    bool is_on_one_far_node;   /* whose workers hurry each other, and so need seldom pause */
    bool has_started, opens_large_array;
    size_t valid_count;             /* of the shares, from the first */
    const char *dependence;         /* what the last of those has done that makes the next wrong, or NULL */
    bool needs_restart;             /* a share reached more of the host's objects */
    char reason[LOOP_REASON_BYTES]; /* why it failed otherwise */
} loop_round;

static inline loop_round *round_of(const host_thread *self)
{
    return pool_of(self)->round;
}

static inline loop_image *image_of(const host_thread *self, uint32_t worker)
{
    return &pool_of(self)->devices[worker / pool_of(self)->threads].image;
}

#endif
