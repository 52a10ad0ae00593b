/*
 * A round has five steps:
 *
 *   1. Place: the rows that each piece needs of each array are either pinned where they lie, or given the
 *      array's slot in the device's scratch memory.
 *   2. Stage: slots get their rows. A summed array gets zeros, and one that is wholly overwritten
 *      gets nothing.
 *   3. Launch: each iteration range gets its words (compiler/kernels/request.h), and the kernel runs.
 *   4. Read the words back, unless the host can tell what they hold. They give the carried variables, and
 *      whether a range stopped.
 *   5. Collect: in the whole pass, slots that were written come back as updates, which the pass commits.
 *
 * A kernel is told the address that row 0 would have, so it cannot tell pinned rows from staged ones. Each
 * step moves one array, or the words, for all pieces together, because DPUs take transfers of one address and
 * size in parallel. If nothing can stop, what step 5 reads is mostly known ahead, so on nodes the last three
 * steps are one round trip.
 */
#include "runtime/offload/round.h"

#include <inttypes.h>
#include <string.h>

#include "compiler/nests/rows.h"
#include "runtime/offload/collecting.h"

/* Enough for a binary search or a sparse row in each iteration. */
enum { BUDGET_OF_ITERATION = 128, BUDGET_OF_RANGE = 1 << 12 };

static uint64_t *words_of(const launch_round *self, size_t piece_index, size_t range)
{
    return self->words + (piece_index * self->pass->kernel->workers + range) * self->range_words;
}

static index_span up_to_limit(const launch_round *self, index_span iterations)
{
    return span_within(iterations, (index_span){0, self->job->limit});
}

/* Sets `rows` for some of a piece's ranges, which have these iterations. */
static void find_rows(const launch_round *self, const piece *work, index_span ranges, index_span iterations)
{
    const nest_job *job = self->job;
    facts_rows(self->plan->facts, iterations, self->rows);
    for (size_t i = 0; i < plan_array_count(self->plan); i++) {
        index_span *rows = &self->rows[i];
        *rows = self->pass->uses[i] ? span_within(*rows, work->rows[i]) : (index_span){0};
        if (!plan_appends(self->plan, i) || !self->pass->uses[i])
            continue;
        const uint64_t *before = job_before(job, work->first_range + (size_t)ranges.first);
        wide first = job_next_row(job, i, before);
        *rows =
            job->appends_are_counted
                ? job_appended_rows(job, i, before, job_before(job, work->first_range + (size_t)ranges.end))
                : span_between(first,
                               first + facts_most_appends(self->plan->facts, i, span_count(iterations)));
        if (!self->plan->gathers)
            *rows = span_within(*rows, operand_all_rows(&job->work->arrays[i]));
    }
}

static situ_status place(const launch_round *self, size_t piece_index)
{
    const schedule *all = self->job->work;
    const piece *work = self->pieces[piece_index];
    find_rows(self, work, (index_span){0, (int64_t)work->range_count}, up_to_limit(self, work->iterations));
    for (size_t i = 0; i < plan_array_count(self->plan); i++) {
        placement *where = placement_of(self, piece_index, i);
        where->rows = self->rows[i];
        where->is_staged = span_count(where->rows) && schedule_stages(all, i, work->device, where->rows);
        where->address = slot_of(self, work, i) - (uint64_t)where->rows.first * all->arrays[i].row_bytes;
        if (all->arrays[i].is_held)
            where->address = kernel_devices_scratch_address(self->plan->devices, work->device) +
                             all->arrays[i].held_offset;
        if (!span_count(where->rows) || where->is_staged || all->arrays[i].is_held)
            continue;
        pinned_rows pinned;
        SITU_TRY(operand_pin(&all->arrays[i], work->device, where->rows, &pinned, self->runner.error));
        where->address = pinned.address;
        where->is_in_file = pinned.is_in_file;
    }
    return SITU_OK;
}

static size_t copy_bytes(const launch_round *self, size_t array, const placement *where)
{
    return round_to_words(operand_bytes(&self->job->work->arrays[array], where->rows));
}

static situ_status stage_zeros(launch_round *self, size_t array)
{
    const schedule *all = self->job->work;
    uint8_t *zeros = ARENA_NEW(&self->memory, uint8_t, all->slots[array + 1] - all->slots[array] + 1);
    for (size_t i = 0; zeros && i < self->count; i++) {
        const piece *work = self->pieces[i];
        size_t size_bytes = copy_bytes(self, array, placement_of(self, i, array));
        add_transfer(self, (transfer){work->device, slot_of(self, work, array),
                                      size_bytes * schedule_copies(all, work, array), zeros});
    }
    return zeros ? SITU_OK : situ_fail_memory(self->runner.error);
}

/* Rows that no pass writes are sent to a device once. */
static bool needs_rows(const launch_round *self, size_t piece_index, size_t array)
{
    const placement *where = placement_of(self, piece_index, array);
    index_span *held =
        &self->job->staged[self->pieces[piece_index]->device * plan_array_count(self->plan) + array];
    if (!where->is_staged || (held->first == where->rows.first && span_holds(*held, where->rows)))
        return false;
    if (!self->plan->facts->arrays[array].is_written)
        *held = where->rows;
    return true;
}

static situ_status stage_rows(launch_round *self, size_t array)
{
    nest_job *job = self->job;
    const array_operand *source = &job->work->arrays[array];
    row_copy *copies = ARENA_NEW(&self->memory, row_copy, self->count);
    if (!copies)
        return situ_fail_memory(self->runner.error);
    for (size_t i = 0; i < self->count; i++)
        copies[i].rows = needs_rows(self, i, array) ? placement_of(self, i, array)->rows : (index_span){0};
    arena *memory = self->plan->facts->arrays[array].is_written ? &job->update_memory : &self->memory;
    SITU_TRY(staged_rows_read(job->home, source, copies, self->count, memory));
    for (size_t i = 0; i < self->count; i++) {
        placement_of(self, i, array)->original = copies[i].bytes;
        add_transfer(self, (transfer){self->pieces[i]->device, slot_of(self, self->pieces[i], array),
                                      operand_bytes(source, copies[i].rows), copies[i].bytes});
    }
    return SITU_OK;
}

static situ_status stage(launch_round *self, size_t array)
{
    const array_facts *known = &self->plan->facts->arrays[array];
    if (!self->pass->uses[array] || known->is_covered)
        return SITU_OK;
    SITU_TRY(known->is_summed ? stage_zeros(self, array) : stage_rows(self, array));
    return make_transfers(self, true);
}

static void write_array_words(const launch_round *self, size_t piece_index, size_t range, size_t array)
{
    const nest_facts *facts = self->plan->facts;
    size_t identity = facts->binding.arrays[array].identity;
    const array_operand *source = &self->job->work->arrays[identity];
    const placement *where = placement_of(self, piece_index, identity);
    size_t copy = range % schedule_copies(self->job->work, self->pieces[piece_index], identity);
    index_span rows =
        facts->arrays[identity].is_summed ? where->rows : span_within(self->rows[identity], where->rows);
    uint64_t *words = words_of(self, piece_index, range) + kernel_array_word(facts->nest, array);
    words[KERNEL_ADDRESS] =
        where->address + (plan_gathers(self->plan, identity) ? range * area_bytes(self, identity)
                                                             : copy * copy_bytes(self, identity, where));
    words[KERNEL_FIRST_ROW] = (uint64_t)rows.first;
    words[KERNEL_END_ROW] = (uint64_t)rows.end;
    for (uint32_t i = 0; i < source->rank; i++) {
        words[KERNEL_DIMENSIONS + 2 * i] = (uint64_t)source->dimensions[i];
        words[KERNEL_DIMENSIONS + 2 * i + 1] = operand_stride(source, i);
    }
}

/* It does not depend on the limit, so a range that runs again up to its stop has enough. */
static int64_t budget_of(const launch_round *self, const piece *work, size_t range)
{
    wide usual = BUDGET_OF_RANGE + (wide)BUDGET_OF_ITERATION * span_count(piece_range(work, range));
    return (int64_t)wide_lesser(wide_greater(usual, self->job->least_budget), job_most_budget(self->job));
}

/* Gives the number of ranges that have iterations before the limit. */
static uint32_t write_words(const launch_round *self, size_t piece_index)
{
    const nest *source = self->plan->facts->nest;
    const piece *work = self->pieces[piece_index];
    uint32_t range = 0;
    for (; range < work->range_count && piece_range(work, range).first < self->job->limit; range++) {
        index_span iterations = up_to_limit(self, piece_range(work, range));
        uint64_t *words = words_of(self, piece_index, range);
        memcpy(words + KERNEL_CARRIED, job_before(self->job, work->first_range + range),
               job_variable_count(self->job) * sizeof *words);
        if (self->job->is_peeking) {
            iterations.first = iterations.end - 1;
            job_set_linear_values(self->job, iterations.first, words + KERNEL_CARRIED);
        }
        words[KERNEL_BUDGET] = (uint64_t)budget_of(self, work, range);
        words[kernel_count_word(source)] = (uint64_t)span_count(iterations);
        memcpy(words + kernel_input_word(source, 0), self->job->inputs, source->inputs.count * sizeof *words);
        find_rows(self, work, (index_span){range, range + 1}, iterations);
        for (size_t array = 0; array < source->arrays.count; array++)
            write_array_words(self, piece_index, range, array);
    }
    return range;
}

static situ_status move_words(launch_round *self, bool writes)
{
    size_t size_bytes = self->pass->kernel->workers * self->range_words * sizeof *self->words;
    for (size_t i = 0; i < self->count; i++)
        add_transfer(self, (transfer){self->pieces[i]->device, VM_BATCH_AREA, size_bytes,
                                      (uint8_t *)words_of(self, i, 0)});
    return make_transfers(self, writes);
}

/* Where each piece uses a file in place. */
static size_t list_files(const launch_round *self, file_use *files)
{
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        for (size_t array = 0; array < plan_array_count(self->plan); array++) {
            const placement *where = placement_of(self, i, array);
            const array_operand *source = &self->job->work->arrays[array];
            if (where->is_in_file)
                files[count++] =
                    (file_use){self->pieces[i]->device,
                               where->address + operand_bytes(source, (index_span){0, where->rows.first})};
        }
    }
    return count;
}

static situ_status launch(launch_round *self)
{
    const kernel_devices *devices = self->plan->devices;
    remote **used = ARENA_NEW(&self->memory, remote *, self->count);
    uint32_t *range_counts = ARENA_NEW(&self->memory, uint32_t, self->count);
    uint64_t *addresses = ARENA_NEW(&self->memory, uint64_t, self->count);
    file_use *files = ARENA_NEW(&self->memory, file_use, self->count * plan_array_count(self->plan));
    if (!used || !range_counts || !addresses || !files)
        return situ_fail_memory(self->runner.error);
    for (size_t i = 0; i < self->count; i++) {
        used[i] = devices->remotes[self->pieces[i]->device];
        range_counts[i] = write_words(self, i);
        addresses[i] = self->job->addresses[self->pass->request.mode][self->pieces[i]->device];
    }
    SITU_TRY(move_words(self, true));
    kernel_launch all = {
        used,  range_counts,           addresses, self->count, self->range_words * sizeof *self->words,
        files, list_files(self, files)};
    return devices->target->operations->launch(devices->target, &self->runner, &all);
}

static bool needs_words_back(const launch_round *self)
{
    for (size_t i = 0; i < job_variable_count(self->job); i++) {
        if (self->plan->facts->carried[i].kind != CARRY_LINEAR)
            return true;
    }
    return self->job->may_stop || self->pass->request.checks_rows;
}

/*
 * A counting pass does not see stops, and one may come earlier in the very iteration that gave up. So that
 * iteration is left to the next pass, which needs no more than the values at the start of its range.
 */
static void note_end(const launch_round *self, const piece *work, size_t range, int64_t completed)
{
    nest_job *job = self->job;
    bool is_counting = self->pass->request.mode == KERNEL_COUNTING;
    job->spent_budget = completed < 0 ? budget_of(self, work, range) : 0;
    job->limit = piece_range(work, range).first + (completed < 0 ? ~completed : completed) + is_counting;
    job->appends_are_counted &= !is_counting;
}

static situ_status read_words(const launch_round *self, size_t piece_index)
{
    nest_job *job = self->job;
    const piece *work = self->pieces[piece_index];
    const nest_nodes *variables = &self->plan->facts->nest->loop->carried;
    for (size_t range = 0; range < work->range_count; range++) {
        index_span iterations = up_to_limit(self, piece_range(work, range));
        const uint64_t *words = words_of(self, piece_index, range);
        uint64_t *after = job_after(job, work->first_range + range);
        for (size_t i = 0; i < variables->count; i++)
            after[i] = bridge_bits(variables->items[i]->kind, words[KERNEL_CARRIED + i]);
        int64_t completed = (int64_t)words[KERNEL_COMPLETED];
        int64_t count = (int64_t)words[kernel_count_word(self->plan->facts->nest)];
        if (completed > count)
            return situ_fail(self->runner.error, SITU_INTERNAL,
                             "a kernel touched a row that it was not given, in iterations %" PRId64
                             " to %" PRId64,
                             iterations.first, iterations.end - 1);
        if (completed < count && span_count(iterations))
            note_end(self, work, range, completed);
    }
    return SITU_OK;
}

static situ_status launch_and_read(launch_round *self)
{
    SITU_TRY(launch(self));
    if (needs_words_back(self))
        SITU_TRY(move_words(self, false));
    return collecting_run(self, true);
}

static situ_status finish_unlocked(const launch_round *self, device_batch *batch, situ_status status)
{
    session_unlock(self->runner.session);
    status = device_batch_finish(batch, status, self->runner.error);
    if (self->job->chain)
        status = device_batch_finish(self->job->chain, status, self->runner.error);
    session_lock(self->runner.session);
    return status;
}

static bool gives_nothing(const launch_round *self)
{
    for (size_t i = 0; i < self->count * plan_array_count(self->plan); i++) {
        if (self->placements[i].is_staged &&
            self->plan->facts->arrays[i % plan_array_count(self->plan)].is_written)
            return false;
    }
    return !needs_words_back(self);
}

static situ_status launch_in_chain(launch_round *self)
{
    device_batch_reopen(self->job->chain);
    situ_status status = launch(self);
    device_batch_close(self->job->chain);
    return status;
}

static situ_status run(launch_round *self)
{
    size_t array_count = plan_array_count(self->plan);
    self->placements = ARENA_NEW(&self->memory, placement, self->count * array_count);
    self->rows = ARENA_NEW(&self->memory, index_span, array_count);
    self->words =
        ARENA_NEW(&self->memory, uint64_t, self->count * self->pass->kernel->workers * self->range_words);
    if (!self->placements || !self->rows || !self->words || !vector_reserve(&self->transfers, self->count))
        return situ_fail_memory(self->runner.error);
    for (size_t i = 0; i < self->count; i++)
        SITU_TRY(place(self, i));
    for (size_t array = 0; array < array_count; array++)
        SITU_TRY(stage(self, array));
    if (self->job->chain && gives_nothing(self))
        return launch_in_chain(self);
    device_batch batch;
    device_batch_begin(&batch);
    SITU_TRY(finish_unlocked(self, &batch, launch_and_read(self)));
    for (size_t i = 0; needs_words_back(self) && i < self->count; i++)
        SITU_TRY(read_words(self, i));
    device_batch_begin(&batch);
    return finish_unlocked(self, &batch, collecting_run(self, false));
}

situ_status round_run(nest_job *self, kernel_mode mode, const piece *const *pieces, size_t count)
{
    const nest_plan *plan = self->work->plan;
    launch_round round = {.job = self,
                          .plan = plan,
                          .pass = &plan->passes[mode],
                          .runner = kernel_devices_thread(plan->devices, self->home),
                          .pieces = pieces,
                          .count = count,
                          .range_words = kernel_word_count(plan->facts->nest)};
    situ_status status = run(&round);
    vector_release(&round.transfers);
    arena_release(&round.memory);
    return status;
}
