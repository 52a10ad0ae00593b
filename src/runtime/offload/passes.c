/*
 * Iteration ranges run side by side, yet the result must be that of running them in order up to the job's
 * limit: the first iteration that would throw or leave the loop, which is called a stop. No iteration from
 * there on may have any effect. A pass runs every round of the schedule with one kernel, and there are three
 * kinds.
 *
 * A counting pass stores nothing. Each range starts from neutral values, such as 0 for a sum, and the host
 * combines the results into the true values before each range. For `s += a[i]; b[i] = s`, ranges that sum to
 * 5, 7 and 2 must start at 0, 5 and 12. A sum that nothing else uses needs no such pass, and is combined at
 * the end.
 *
 * A trying pass finds the stop without storing into resident arrays, since those writes could not be undone.
 *
 * The whole pass does the work. If it may still stop, it writes only staged rows, and those wait on the host
 * until it is over. The pieces before the stop are then committed, and the one that stopped runs again, up to
 * the stop.
 *
 * A filter, `out[n++] = x`, may be gathered instead of counted: each range appends to scratch memory of its
 * own, and the host puts the rows in their places once it knows how many there are. A range that runs out of
 * budget (compiler/nests/budget.c) ends the job as a stop does, and the rest of the loop is offered again
 * with a larger one.
 */
#include "runtime/offload/passes.h"

#include <string.h>

#include "runtime/offload/round.h"

static uint64_t initial_value(const nest_job *self, size_t variable)
{
    return self->inputs[job_variable(self, variable)->operands[0]->index];
}

static void start_ranges(const nest_job *self)
{
    const nest_facts *facts = job_facts(self);
    VECTOR_EACH (work, &self->work->pieces) {
        for (size_t range = 0; range < work->range_count; range++) {
            uint64_t *before = job_before(self, work->first_range + range);
            for (size_t i = 0; i < job_variable_count(self); i++)
                before[i] = carry_neutral(facts->serial_reason ? CARRY_SERIAL : facts->carried[i].kind,
                                          job_variable(self, i)->kind, initial_value(self, i));
            job_set_linear_values(self, piece_range(work, range).first, before);
        }
    }
}

/* Folds the ranges' own results into the variable's values before each, and before the one after them. */
static void accumulate(const nest_job *self, size_t variable, size_t range_count)
{
    uint64_t value = initial_value(self, variable);
    for (size_t range = 0; range < range_count; range++) {
        job_before(self, range)[variable] = value;
        value = carry_combine(job_facts(self)->carried[variable].kind, job_variable(self, variable)->kind,
                              value, job_after(self, range)[variable]);
    }
    job_before(self, range_count)[variable] = value;
}

/* Makes the updates of the pieces that ran wholly before that iteration, and drops all. */
static situ_status commit(nest_job *self, int64_t end)
{
    for (size_t array = 0; array < plan_array_count(self->work->plan); array++) {
        pending_updates *pending = &self->updates[array];
        row_update *updates = ARENA_NEW(&self->update_memory, row_update, pending->count + 1);
        size_t count = 0;
        if (!updates)
            return situ_fail_memory(self->home->error);
        VECTOR_EACH (each, pending) {
            if (each->source->iterations.end <= end)
                updates[count++] = each->update;
        }
        pending->count = 0;
        SITU_TRY(staged_rows_update(self->home, &self->work->arrays[array], updates, count));
    }
    arena_release(&self->update_memory);
    return SITU_OK;
}

static int compare_rounds(const void *left, const void *right)
{
    const piece *one = *(const piece *const *)left;
    const piece *other = *(const piece *const *)right;
    return one->round != other->round ? (one->round > other->round) - (one->round < other->round)
                                      : (one > other) - (one < other);
}

/* In a serial nest, each piece has one range and goes on from the one before. */
static void hand_over(const nest_job *self, const piece *work)
{
    if (!job_facts(self)->serial_reason || !work->first_range)
        return;
    uint64_t *before = job_before(self, work->first_range);
    memcpy(before, job_after(self, work->first_range - 1), job_variable_count(self) * sizeof *before);
    job_set_linear_values(self, work->iterations.first, before);
}

static situ_status run_pass(nest_job *self, kernel_mode mode)
{
    size_t total = self->work->pieces.count;
    const piece **order = ARENA_NEW(&self->memory, const piece *, total);
    if (!order)
        return situ_fail_memory(self->home->error);
    for (size_t i = 0; i < total; i++)
        order[i] = &self->work->pieces.items[i];
    qsort((void *)order, total, sizeof *order, compare_rounds);
    bool waits = mode == KERNEL_WHOLE && (self->may_stop || self->work->plan->gathers) &&
                 !job_facts(self)->serial_reason;
    for (size_t first = 0, next = 0; first < total; first = next) {
        size_t count = 0;
        for (; next < total && order[next]->round == order[first]->round; next++)
            count += order[next]->iterations.first < self->limit;
        if (!count)
            continue;
        int64_t limit = self->limit;
        hand_over(self, order[first]);
        SITU_TRY(round_run(self, mode, order + first, count));
        if (!waits)
            SITU_TRY(commit(self, self->limit < limit ? self->limit : INT64_MAX));
    }
    return SITU_OK;
}

/* Those of the ranges before that one, whose variables are known. */
static bool appends_fit(const nest_job *self, size_t range)
{
    const schedule *work = self->work;
    for (size_t i = 0; i < plan_array_count(work->plan); i++) {
        if (!plan_appends(work->plan, i))
            continue;
        const uint64_t *before = job_before(self, 0), *after = job_before(self, range);
        index_span rows = job_appended_rows(self, i, before, after);
        if (span_count(span_within(rows, operand_all_rows(&work->arrays[i]))) !=
            job_append_count(self, i, before, after))
            return false;
    }
    return true;
}

static situ_status run_counting_passes(nest_job *self)
{
    const nest_facts *facts = job_facts(self);
    for (uint32_t level = 1; level <= self->work->plan->counting_passes; level++) {
        self->is_peeking = level == 1 && self->work->plan->peeks;
        SITU_TRY(run_pass(self, KERNEL_COUNTING));
        self->is_peeking = false;
        for (size_t i = 0; i < job_variable_count(self); i++) {
            if (facts->carried[i].level == level)
                accumulate(self, i, self->work->range_count);
        }
    }
    return SITU_OK;
}

/* The piece that stopped runs again, up to the stop. */
static situ_status redo_stopped_piece(nest_job *self)
{
    VECTOR_EACH (work, &self->work->pieces) {
        const piece *stopped = work;
        if (work->iterations.first < self->limit && self->limit < work->iterations.end)
            SITU_TRY(round_run(self, KERNEL_WHOLE, &stopped, 1));
    }
    return commit(self, INT64_MAX);
}

static void finish_variables(const nest_job *self, uint64_t *variables)
{
    const nest_facts *facts = job_facts(self);
    size_t range_count = 0;
    VECTOR_EACH (work, &self->work->pieces) {
        for (size_t range = 0; range < work->range_count; range++)
            range_count += piece_range(work, range).first < self->limit;
    }
    for (size_t i = 0; i < job_variable_count(self); i++) {
        bool began_true =
            facts->serial_reason || facts->carried[i].level <= self->work->plan->counting_passes;
        if (began_true && range_count) {
            variables[i] = job_after(self, range_count - 1)[i];
        } else {
            accumulate(self, i, range_count);
            variables[i] = job_before(self, range_count)[i];
        }
    }
    job_set_linear_values(self, self->limit, variables);
}

/* A piece whose appends do not fit is left to the host, with all after it. */
static void place_gathered_rows(nest_job *self)
{
    const schedule *all = self->work;
    for (size_t i = 0; i < job_variable_count(self); i++)
        accumulate(self, i, all->range_count);
    VECTOR_EACH (work, &all->pieces) {
        if (self->limit < work->iterations.end || !appends_fit(self, work->first_range + work->range_count)) {
            self->limit = work->iterations.first;
            break;
        }
    }
    for (size_t array = 0; array < plan_array_count(all->plan); array++) {
        VECTOR_EACH (each, &self->updates[array]) {
            if (plan_appends(all->plan, array))
                each->update.rows = job_appended_rows(self, array, job_before(self, each->range),
                                                      job_before(self, each->range + 1));
        }
    }
}

static situ_status run_counted(nest_job *self)
{
    if (self->appends_are_counted && appends_fit(self, self->work->range_count))
        self->may_stop = false;
    if (self->may_stop && self->work->plan->writes_resident) {
        if (!self->addresses[KERNEL_TRYING])
            SITU_TRY(job_install(self, KERNEL_TRYING));
        SITU_TRY(run_pass(self, KERNEL_TRYING));
        self->may_stop = false;
    }
    SITU_TRY(run_pass(self, KERNEL_WHOLE));
    SITU_TRY(commit(self, self->may_stop ? self->limit : INT64_MAX));
    return self->may_stop ? redo_stopped_piece(self) : SITU_OK;
}

static situ_status run_gathered(nest_job *self)
{
    SITU_TRY(run_pass(self, KERNEL_WHOLE));
    place_gathered_rows(self);
    return commit(self, self->limit);
}

situ_status passes_run(nest_job *self, uint64_t *variables)
{
    start_ranges(self);
    SITU_TRY(run_counting_passes(self));
    SITU_TRY(self->work->plan->gathers ? run_gathered(self) : run_counted(self));
    finish_variables(self, variables);
    return SITU_OK;
}
