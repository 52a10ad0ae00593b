#include "runtime/offload/collecting.h"

/* Of a piece with staged rows and iterations before the limit, those that it may have written. */
static index_span written_rows(const launch_round *self, size_t piece_index, size_t array)
{
    const piece *work = self->pieces[piece_index];
    const placement *where = placement_of(self, piece_index, array);
    if (!where->is_staged || work->iterations.first >= self->job->limit)
        return (index_span){0};
    if (!plan_appends(self->plan, array))
        return where->rows;
    size_t last = work->range_count - 1;
    while (piece_range(work, last).first >= self->job->limit)
        last--;
    return span_within(job_appended_rows(self->job, array, job_before(self->job, work->first_range),
                                         job_after(self->job, work->first_range + last)),
                       where->rows);
}

static bool add_updates(launch_round *self, size_t piece_index, size_t array)
{
    nest_job *job = self->job;
    const piece *work = self->pieces[piece_index];
    const array_facts *known = &self->plan->facts->arrays[array];
    size_t copies = schedule_copies(job->work, work, array);
    size_t copy_size =
        round_to_words(operand_bytes(&job->work->arrays[array], written_rows(self, piece_index, array)));
    size_t size_bytes = copies * copy_size;
    uint8_t *result = ARENA_NEW(&job->update_memory, uint8_t, size_bytes);
    row_update update = {known->is_summed    ? UPDATE_ADDS
                         : known->is_covered ? UPDATE_REPLACES
                                             : UPDATE_CHANGES,
                         written_rows(self, piece_index, array), result,
                         placement_of(self, piece_index, array)->original};
    for (size_t copy = 0; copy < copies; copy++, update.result += copy_size) {
        if (!result || !vector_push(&job->updates[array], (pending_update){work, 0, update}))
            return false;
    }
    add_transfer(self, (transfer){work->device, slot_of(self, work, array), size_bytes, result});
    return true;
}

static situ_status collect_written(launch_round *self, size_t array)
{
    for (size_t i = 0; i < self->count && self->plan->facts->arrays[array].is_written; i++) {
        if (span_count(written_rows(self, i, array)) && !add_updates(self, i, array))
            return situ_fail_memory(self->runner.error);
    }
    return make_transfers(self, false);
}

static index_span gathered_rows(const launch_round *self, const piece *work, size_t range, size_t array)
{
    size_t number = work->first_range + range;
    if (range >= work->range_count || work->iterations.end > self->job->limit)
        return (index_span){0};
    return job_appended_rows(self->job, array, job_before(self->job, number), job_after(self->job, number));
}

/*
 * Reads what the range of that number appended in each piece: at one size, so that DPUs work in parallel.
 */
static situ_status gather(launch_round *self, size_t range, size_t array)
{
    const array_operand *source = &self->job->work->arrays[array];
    size_t size_bytes = 0;
    for (size_t i = 0; i < self->count; i++) {
        size_t bytes =
            round_to_words(operand_bytes(source, gathered_rows(self, self->pieces[i], range, array)));
        size_bytes = bytes > size_bytes ? bytes : size_bytes;
    }
    for (size_t i = 0; i < self->count; i++) {
        const piece *work = self->pieces[i];
        if (!span_count(gathered_rows(self, work, range, array)))
            continue;
        uint8_t *result = ARENA_NEW(&self->job->update_memory, uint8_t, size_bytes);
        pending_update pending = {work, work->first_range + range, {UPDATE_REPLACES, .result = result}};
        if (!result || !vector_push(&self->job->updates[array], pending))
            return situ_fail_memory(self->runner.error);
        add_transfer(self,
                     (transfer){work->device, slot_of(self, work, array) + range * area_bytes(self, array),
                                size_bytes, result});
    }
    return make_transfers(self, false);
}

static situ_status collect(launch_round *self, size_t array)
{
    if (!plan_gathers(self->plan, array))
        return collect_written(self, array);
    for (size_t range = 0; range < self->plan->workers; range++)
        SITU_TRY(gather(self, range, array));
    return SITU_OK;
}

/* How much was appended, and which pieces count, only the words tell. A far node's round trip costs more than
 * reading a piece in vain. */
static bool is_collected_early(const launch_round *self, size_t array)
{
    return !plan_appends(self->plan, array) &&
           (!self->job->may_stop || self->runner.session->facts.is_remote);
}

situ_status collecting_run(launch_round *self, bool is_early)
{
    for (size_t array = 0; array < plan_array_count(self->plan); array++) {
        if (self->pass->request.mode == KERNEL_WHOLE && is_collected_early(self, array) == is_early)
            SITU_TRY(collect(self, array));
    }
    return SITU_OK;
}
