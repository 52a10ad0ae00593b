/*
 * Shares out a nest's outer iterations. A piece is what one device runs in one launch, and a round is the
 * pieces of one launch. A worker is one thread or tasklet of a device, and an iteration range, or just a
 * range, is one worker's part of a piece.
 *
 * A piece pins the rows that lie on its device. Others are staged: copied to the array's slot in the device's
 * scratch memory, and back if they were written.
 */
#ifndef SITU_RUNTIME_OFFLOAD_SCHEDULE_H
#define SITU_RUNTIME_OFFLOAD_SCHEDULE_H

#include "runtime/offload/plan.h"

typedef struct {
    uint32_t device;
    bool is_edge; /* it stages rows that its neighbouring iterations pin */
    size_t round;
    index_span iterations;
    size_t first_range, range_count;
    index_span *rows; /* for each array; empty for one that is appended to */
} piece;

typedef struct {
    arena memory;
    const nest_plan *plan;
    const array_operand *arrays;
    bool is_beside_arrays; /* false if the plan's devices are not those with the resident arrays */
    bool has_one_device;   /* then `device` takes all iterations */
    uint32_t device;
    uint64_t held_bytes; /* of scratch memory, before the slots */
    double kept_share;   /* of what it could append, for `staged_bytes`; 0 if it is not known */

    VECTOR(piece) pieces; /* in the order of their iterations */
    size_t range_count, round_count;
    VECTOR(remote *) devices; /* those with a piece */
    uint64_t *slots;          /* for each array, its offset in the scratch memory; then the size of that */
    double *staged_bytes;     /* for each array: in and out, in one pass */
} schedule;

/* The caller sets the members up to the pieces, and releases the schedule even after a failure. */
situ_status schedule_make(schedule *self, situ_error *error);
void schedule_release(schedule *self);

/* The most bytes that a piece should stage. */
double schedule_staging_room(const kernel_devices *devices);

bool schedule_stages(const schedule *self, size_t array, uint32_t device, index_span rows);

/* A summed array may need a copy for each range. */
size_t schedule_copies(const schedule *self, const piece *work, size_t array);

static inline index_span piece_range(const piece *work, size_t range)
{
    return span_part(work->iterations, (int64_t)range, (int64_t)work->range_count);
}

/* Whether the rows that an iteration touches are a small part of the array that moves along with the loop. */
bool schedule_sweeps(const nest_facts *facts, size_t array, index_span *scratch);

#endif
