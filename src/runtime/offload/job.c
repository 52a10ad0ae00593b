#include "runtime/offload/job.h"

#include <string.h>

static const nest_facts *facts_of(const nest_job *self)
{
    return self->work->plan->facts;
}

void job_release(nest_job *self)
{
    for (size_t i = 0; self->updates && i < plan_array_count(self->work->plan); i++)
        vector_release(&self->updates[i]);
    arena_release(&self->update_memory);
    arena_release(&self->memory);
}

static situ_status install(nest_job *self, kernel_mode mode)
{
    const schedule *work = self->work;
    kernel_devices *devices = work->plan->devices;
    uint64_t *found = ARENA_NEW(&self->memory, uint64_t, work->devices.count);
    self->addresses[mode] = ARENA_NEW(&self->memory, uint64_t, devices->session->facts.count);
    if (!found || !self->addresses[mode])
        return situ_fail_memory(self->home->error);
    SITU_TRY(kernel_devices_install(devices, self->home, work->plan->passes[mode].kernel, work->devices.items,
                                    work->devices.count, found));
    for (size_t i = 0; i < work->devices.count; i++)
        self->addresses[mode][work->devices.items[i]->number] = found[i];
    return SITU_OK;
}

situ_status job_prepare(nest_job *self)
{
    const schedule *work = self->work;
    const nest_plan *plan = work->plan;
    size_t array_count = plan_array_count(plan);
    size_t value_count = (work->range_count + 1) * job_variable_count(self);
    self->before = ARENA_NEW(&self->memory, uint64_t, value_count);
    self->after = ARENA_NEW(&self->memory, uint64_t, value_count);
    self->staged = ARENA_NEW(&self->memory, index_span, plan->devices->session->facts.count * array_count);
    self->updates = ARENA_NEW(&self->memory, pending_updates, array_count);
    if (!self->before || !self->after || !self->staged || !self->updates)
        return situ_fail_memory(self->home->error);
    if (kernel_word_count(plan->facts->nest) * sizeof(uint64_t) * plan->passes[KERNEL_WHOLE].kernel->workers >
        VM_BATCH_BYTES)
        return situ_fail(self->home->error, SITU_UNSUPPORTED, "it has too many inputs");
    self->limit = plan->facts->iterations;
    self->may_stop = plan->facts->may_stop;
    self->appends_are_counted = plan_counts_instead_of_trying(plan) && !plan->gathers;
    SITU_TRY(kernel_devices_prepare(plan->devices, self->home, work->devices.items, work->devices.count,
                                    work->slots[array_count]));
    for (kernel_mode mode = 0; mode < KERNEL_MODE_COUNT; mode++) {
        if (plan->passes[mode].kernel && mode != KERNEL_TRYING)
            SITU_TRY(install(self, mode));
    }
    bool is_tried = plan->passes[KERNEL_TRYING].kernel && !plan_counts_instead_of_trying(plan);
    return is_tried ? install(self, KERNEL_TRYING) : SITU_OK;
}

static const nest_node *variable_of(const nest_job *self, size_t variable)
{
    return facts_of(self)->nest->loop->carried.items[variable];
}

static uint64_t initial_value(const nest_job *self, size_t variable)
{
    return self->inputs[variable_of(self, variable)->operands[0]->index];
}

void job_set_linear_values(const nest_job *self, int64_t iteration, uint64_t *values)
{
    for (size_t i = 0; i < job_variable_count(self); i++) {
        const nest_node *variable = variable_of(self, i);
        const linear_form *form = &facts_of(self)->nodes[variable->number].range.form;
        if (facts_of(self)->carried[i].kind == CARRY_LINEAR)
            values[i] =
                bridge_bits(variable->kind,
                            (uint64_t)form->constant + (uint64_t)form->coefficients[0] * (uint64_t)iteration);
    }
}

static void start_ranges(const nest_job *self)
{
    const nest_facts *facts = facts_of(self);
    VECTOR_EACH (work, &self->work->pieces) {
        for (size_t range = 0; range < work->range_count; range++) {
            uint64_t *before = job_before(self, work->first_range + range);
            for (size_t i = 0; i < job_variable_count(self); i++)
                before[i] = carry_neutral(facts->serial_reason ? CARRY_SERIAL : facts->carried[i].kind,
                                          variable_of(self, i)->kind, initial_value(self, i));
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
        value = carry_combine(facts_of(self)->carried[variable].kind, variable_of(self, variable)->kind,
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
    if (!facts_of(self)->serial_reason || !work->first_range)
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
                 !facts_of(self)->serial_reason;
    for (size_t first = 0, next = 0; first < total; first = next) {
        size_t count = 0;
        for (; next < total && order[next]->round == order[first]->round; next++)
            count += order[next]->iterations.first < self->limit;
        if (!count)
            continue;
        int64_t limit = self->limit;
        hand_over(self, order[first]);
        SITU_TRY(job_run_round(self, mode, order + first, count));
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
        if (!work->plan->appends[i])
            continue;
        const uint64_t *before = job_before(self, 0), *after = job_before(self, range);
        index_span rows = job_appended_rows(self, i, before, after);
        if (span_count(span_within(rows, operand_all_rows(&work->arrays[i]))) !=
            job_append_count(self, i, before, after))
            return false;
    }
    return true;
}

static situ_status count(nest_job *self)
{
    const nest_facts *facts = facts_of(self);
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
            SITU_TRY(job_run_round(self, KERNEL_WHOLE, &stopped, 1));
    }
    return commit(self, INT64_MAX);
}

static void finish_variables(const nest_job *self, uint64_t *variables)
{
    const nest_facts *facts = facts_of(self);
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
            if (all->plan->appends[array])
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
            SITU_TRY(install(self, KERNEL_TRYING));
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

situ_status job_run(nest_job *self, uint64_t *variables)
{
    start_ranges(self);
    SITU_TRY(count(self));
    SITU_TRY(self->work->plan->gathers ? run_gathered(self) : run_counted(self));
    finish_variables(self, variables);
    return SITU_OK;
}
