#include "runtime/offload/job.h"

void job_release(nest_job *self)
{
    for (size_t i = 0; self->updates && i < plan_array_count(self->work->plan); i++)
        vector_release(&self->updates[i]);
    arena_release(&self->update_memory);
    arena_release(&self->memory);
}

situ_status job_install(nest_job *self, kernel_mode mode)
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

static bool is_sure_to_run(const nest_plan *plan, kernel_mode mode)
{
    return plan->passes[mode].kernel && (mode != KERNEL_TRYING || !plan_counts_instead_of_trying(plan));
}

situ_status job_send_kernels(const nest_job *self)
{
    const schedule *work = self->work;
    const nest_plan *plan = work->plan;
    for (kernel_mode mode = 0; mode < KERNEL_MODE_COUNT && !kernel_devices_are_dpus(plan->devices); mode++) {
        if (is_sure_to_run(plan, mode))
            SITU_TRY(kernel_devices_install(plan->devices, self->home, plan->passes[mode].kernel,
                                            work->devices.items, work->devices.count, NULL));
    }
    return SITU_OK;
}

static situ_status install_all(nest_job *self)
{
    const nest_plan *plan = self->work->plan;
    device_batch batch;
    device_batch_begin(&batch);
    SITU_TRY(device_batch_finish(&batch, job_send_kernels(self), self->home->error));
    for (kernel_mode mode = 0; mode < KERNEL_MODE_COUNT; mode++) {
        if (is_sure_to_run(plan, mode) && mode != KERNEL_TRYING)
            SITU_TRY(job_install(self, mode));
    }
    return is_sure_to_run(plan, KERNEL_TRYING) ? job_install(self, KERNEL_TRYING) : SITU_OK;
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
    return install_all(self);
}

void job_set_linear_values(const nest_job *self, int64_t iteration, uint64_t *values)
{
    for (size_t i = 0; i < job_variable_count(self); i++) {
        const nest_node *variable = job_variable(self, i);
        const linear_form *form = &job_facts(self)->nodes[variable->number].range.form;
        if (job_facts(self)->carried[i].kind == CARRY_LINEAR)
            values[i] =
                bridge_bits(variable->kind,
                            (uint64_t)form->constant + (uint64_t)form->coefficients[0] * (uint64_t)iteration);
    }
}

wide job_next_row(const nest_job *self, size_t array, const uint64_t *variables)
{
    const append_facts *append = &job_facts(self)->arrays[array].append;
    return (wide)(int64_t)variables[append->variable] + append->shift;
}

int64_t job_append_count(const nest_job *self, size_t array, const uint64_t *before, const uint64_t *after)
{
    wide count = job_next_row(self, array, after) - job_next_row(self, array, before);
    return job_facts(self)->arrays[array].append.counter->kind == JAVA_INT ? (int64_t)(uint32_t)count
                                                                           : (int64_t)count;
}

index_span job_appended_rows(const nest_job *self, size_t array, const uint64_t *before,
                             const uint64_t *after)
{
    wide first = job_next_row(self, array, before);
    return span_between(first, first + job_append_count(self, array, before, after));
}

double job_kept_share(const nest_job *self, const uint64_t *variables)
{
    for (size_t i = 0; i < plan_array_count(self->work->plan); i++) {
        if (plan_appends(self->work->plan, i))
            return (double)(job_append_count(self, i, job_before(self, 0), variables) + 1) /
                   (double)(facts_most_appends(job_facts(self), i, self->limit) + 1);
    }
    return 0;
}
