/* What the steps of one round (round.c) share. */
#ifndef SITU_RUNTIME_OFFLOAD_LAUNCH_ROUND_H
#define SITU_RUNTIME_OFFLOAD_LAUNCH_ROUND_H

#include "runtime/core/transfer.h"
#include "runtime/offload/job.h"

/* An array's rows for one piece. */
typedef struct {
    index_span rows;
    bool is_staged, is_in_file;
    uint64_t address;        /* that row 0 would have */
    const uint8_t *original; /* what was staged */
} placement;

typedef struct {
    nest_job *job;
    const nest_plan *plan;
    const planned_pass *pass;
    host_thread runner;
    const piece *const *pieces;
    size_t count;
    arena memory;
    placement *placements;   /* by piece and array */
    index_span *rows;        /* for each array */
    transfer_list transfers; /* with room for one for each piece */
    size_t range_words;
    uint64_t *words; /* by piece and worker */
} launch_round;

static inline placement *placement_of(const launch_round *self, size_t piece_index, size_t array)
{
    return &self->placements[piece_index * plan_array_count(self->plan) + array];
}

static inline uint64_t slot_of(const launch_round *self, const piece *work, size_t array)
{
    return kernel_devices_scratch_address(self->plan->devices, work->device) + self->job->work->slots[array];
}

static inline void add_transfer(launch_round *self, transfer added)
{
    added.size_bytes = round_to_words(added.size_bytes);
    if (added.size_bytes)
        self->transfers.items[self->transfers.count++] = added;
}

static inline situ_status make_transfers(launch_round *self, bool writes)
{
    situ_status status = transfer_all(&self->runner, writes, &self->transfers);
    self->transfers.count = 0;
    return status;
}

/* From one range's gathered rows to the next one's. */
static inline size_t area_bytes(const launch_round *self, size_t array)
{
    return (self->job->work->slots[array + 1] - self->job->work->slots[array]) / self->plan->workers;
}

#endif
