/*
 * Held arrays lie at the start of the scratch memory, at the same place on each device. That memory is
 * reserved once for all steps, so none of them moves it. Only the device that used an array last has its
 * elements.
 */
#include "runtime/offload/phased_run.h"

#include "runtime/core/transfer.h"
#include "runtime/offload/passes.h"

typedef struct {
    bool is_on_device;
    uint32_t device;
    row_copy original; /* of a host array, as it was sent */
} held_array;

typedef struct {
    phased_plan *plan;
    const host_thread *user;
    kernel_devices *devices;
    held_array *held; /* for each array */
} phase_runner;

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
    *held = (held_array){true, device, {.rows = self->plan->held_rows[array]}};
    if (!source->object)
        return SITU_OK;
    SITU_TRY(staged_rows_read(self->user, source, &held->original, 1, &self->plan->memory));
    return transfer_held(self, array, true, held->original.bytes);
}

static situ_status return_held(const phase_runner *self, size_t array)
{
    const row_copy *original = &self->held[array].original;
    uint8_t *result = ARENA_NEW(&self->plan->memory, uint8_t, phased_held_bytes(self->plan, array));
    if (!result)
        return situ_fail_memory(self->user->error);
    SITU_TRY(transfer_held(self, array, false, result));
    return staged_rows_update(self->user, &self->plan->arrays[array],
                              &(row_update){UPDATE_CHANGES, original->rows, result, original->bytes}, 1);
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

situ_status phased_run(phased_plan *self, uint64_t *variables, bool *has_run)
{
    phase_runner runner = {self, self->steps->job.home, self->steps->plan.devices,
                           ARENA_NEW(&self->memory, held_array, self->array_count)};
    *has_run = runner.held;
    for (phase_step *step = self->steps; *has_run && step < self->steps + self->windows.count; step++) {
        SITU_TRY(run_step(&runner, step, variables));
        *has_run = step->job.limit == step->plan.facts->iterations ||
                   (&step->job == phased_last_job(self) && !self->stores_early);
    }
    for (size_t i = 0; *has_run && i < self->array_count; i++) {
        if (runner.held[i].original.bytes)
            SITU_TRY(return_held(&runner, i));
    }
    return SITU_OK;
}
