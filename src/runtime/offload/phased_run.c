/*
 * Held arrays lie at the start of the scratch memory, at the same place on each device. That memory is
 * reserved once for all steps, so none of them moves it. Only the device that used an array last has its
 * elements.
 *
 * One node does its requests in order, so if it is far, the host does not wait for steps that give it
 * nothing.
 */
#include "runtime/offload/phased_run.h"

#include "runtime/core/transfer.h"
#include "runtime/offload/passes.h"

typedef struct {
    bool is_on_device;
    uint32_t device;
    row_copy original; /* of a host array, as it was sent */
    uint8_t *result;
} held_array;

typedef struct {
    phased_plan *plan;
    const host_thread *user;
    kernel_devices *devices;
    held_array *held; /* for each array */
} phase_runner;

static situ_status send_kernels(const phased_plan *self)
{
    for (const phase_step *step = self->steps; step < self->steps + self->windows.count; step++) {
        if (!step->is_idle)
            SITU_TRY(job_send_kernels(&step->job));
    }
    return SITU_OK;
}

situ_status phased_prepare(phased_plan *self)
{
    kernel_devices *devices = self->steps->plan.devices;
    uint64_t scratch_bytes = 0;
    uint32_t last_device = 0;
    for (const phase_step *step = self->steps; step < self->steps + self->windows.count; step++) {
        uint64_t own = step->work.slots[self->array_count];
        scratch_bytes = own > scratch_bytes ? own : scratch_bytes;
        last_device = step->work.device > last_device ? step->work.device : last_device;
    }
    SITU_TRY(kernel_devices_prepare(devices, self->steps->job.home, devices->remotes, last_device + 1,
                                    scratch_bytes));
    device_batch batch;
    device_batch_begin(&batch);
    SITU_TRY(device_batch_finish(&batch, send_kernels(self), self->steps->job.home->error));
    for (phase_step *step = self->steps; step < self->steps + self->windows.count; step++) {
        if (!step->is_idle)
            SITU_TRY(job_prepare(&step->job));
    }
    return SITU_OK;
}

static situ_status transfer_held(const phase_runner *self, size_t array, bool is_write, uint8_t *bytes)
{
    const array_operand *source = &self->plan->arrays[array];
    uint32_t device = self->held[array].device;
    transfer whole = {device,
                      kernel_devices_scratch_address(self->devices, device) + source->held_offset +
                          operand_bytes(source, (index_span){0, self->plan->held_rows[array].first}),
                      phased_held_bytes(self->plan, array), bytes};
    return transfer_all(self->user, is_write,
                        &(transfer_list){.items = &whole, .count = whole.size_bytes > 0});
}

static situ_status move_held(const phase_runner *self, size_t array, uint32_t device)
{
    uint8_t *bytes = malloc(phased_held_bytes(self->plan, array) + 1);
    situ_status status =
        bytes ? transfer_held(self, array, false, bytes) : situ_fail_memory(self->user->error);
    self->held[array].device = device;
    if (status == SITU_OK)
        status = transfer_held(self, array, true, bytes);
    free(bytes);
    return status;
}

/* Partial results begin in the step that first writes them. */
static situ_status bring_held(const phase_runner *self, size_t array, uint32_t device)
{
    held_array *held = &self->held[array];
    const array_operand *source = &self->plan->arrays[array];
    if (held->is_on_device)
        return held->device == device ? SITU_OK : move_held(self, array, device);
    *held = (held_array){true, device, {.rows = self->plan->held_rows[array]}, NULL};
    if (!source->object)
        return SITU_OK;
    SITU_TRY(staged_rows_read(self->user, source, &held->original, 1, &self->plan->memory));
    return transfer_held(self, array, true, held->original.bytes);
}

static situ_status fetch_held(const phase_runner *self)
{
    for (size_t i = 0; i < self->plan->array_count; i++) {
        held_array *held = &self->held[i];
        if (!held->original.bytes)
            continue;
        if (!(held->result = ARENA_NEW(&self->plan->memory, uint8_t, phased_held_bytes(self->plan, i))))
            return situ_fail_memory(self->user->error);
        SITU_TRY(transfer_held(self, i, false, held->result));
    }
    return SITU_OK;
}

static situ_status update_held(const phase_runner *self)
{
    for (size_t i = 0; i < self->plan->array_count; i++) {
        const held_array *held = &self->held[i];
        row_update update = {UPDATE_CHANGES, held->original.rows, held->result, held->original.bytes};
        if (held->result)
            SITU_TRY(staged_rows_update(self->user, &self->plan->arrays[i], &update, 1));
    }
    return SITU_OK;
}

static situ_status run_step(const phase_runner *self, phase_step *step, uint64_t *variables)
{
    if (step->is_idle) {
        step->job.limit = step->plan.facts->iterations;
        job_set_linear_values(&step->job, step->job.limit, variables);
        return SITU_OK;
    }
    for (size_t i = 0; i < self->plan->array_count; i++) {
        if (phased_step_holds(self->plan, step, i))
            SITU_TRY(bring_held(self, i, step->work.device));
    }
    return passes_run(&step->job, variables);
}

static situ_status run_steps(const phase_runner *self, device_batch *chain, uint64_t *variables,
                             bool *has_run)
{
    phased_plan *plan = self->plan;
    const device_facts *facts = &self->devices->session->facts;
    for (phase_step *step = plan->steps; *has_run && step < plan->steps + plan->windows.count; step++) {
        step->job.chain = facts->is_remote && facts->count == 1 ? chain : NULL;
        SITU_TRY(run_step(self, step, variables));
        *has_run = step->job.limit == step->plan.facts->iterations ||
                   (&step->job == phased_last_job(plan) && !plan->stores_early);
    }
    device_batch_reopen(chain);
    return *has_run ? fetch_held(self) : SITU_OK;
}

situ_status phased_run(phased_plan *self, uint64_t *variables, bool *has_run)
{
    phase_runner runner = {self, self->steps->job.home, self->steps->plan.devices,
                           ARENA_NEW(&self->memory, held_array, self->array_count)};
    *has_run = runner.held;
    device_batch chain;
    device_batch_begin_closed(&chain);
    situ_status status = run_steps(&runner, &chain, variables, has_run);
    session_unlock(runner.devices->session);
    status = device_batch_finish(&chain, status, runner.user->error);
    session_lock(runner.devices->session);
    SITU_TRY(status);
    return *has_run ? update_held(&runner) : SITU_OK;
}
