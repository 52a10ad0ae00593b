/*
 * Scratch memory is one block in the heap of each device that is used, all of one size. A small block is kept
 * for the next nest, since reserving it may take a launch. A DPU runs no call while it runs a kernel, so
 * there the area of the calls' stacks serves instead, if it is large enough.
 */
#include "runtime/offload/kernel_devices.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/core/exchange.h"

/* Scratch memory above this share of a device's is given back after each nest. */
enum { KEPT_SHARE = 64, LEAST_SCRATCH_BYTES = 16 << 10 };

situ_status kernel_devices_open(const host_thread *self, kernel_devices **out)
{
    situ_session *session = self->session;
    size_t count = session->facts.count;
    kernel_devices devices = {
        .session = session,
        .remotes = ARENA_NEW(&session->memory, remote *, count),
        .scratch = ARENA_NEW(&session->memory, heap_block, count),
    };
    if (!devices.remotes || !devices.scratch)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        SITU_TRY(remote_numbered(self, (int64_t)i, &devices.remotes[i]));
    SITU_TRY(session->facts.architecture == DEVICE_ARCHITECTURE_DPU
                 ? target_create_dpu(self, &devices.target)
                 : target_create_cpu(self, &devices.target));
    *out = arena_copy(&session->memory, &devices, sizeof devices);
    return *out ? SITU_OK : situ_fail_memory(self->error);
}

situ_status kernel_devices_enter(kernel_devices *devices, const host_thread *user)
{
    const host_thread self = kernel_devices_thread(devices, user);
    session_lock(devices->session);
    if (devices->target->operations->estimate)
        devices->target->operations->estimate(devices->target, devices->session);
    situ_status status = remote_acquire(&self, devices->remotes, devices->session->facts.count);
    if (status != SITU_OK)
        session_unlock(devices->session);
    return status;
}

static void drop_scratch(kernel_devices *devices)
{
    heap_blocks_release(devices->scratch, devices->scratch_count);
    devices->scratch_count = 0;
    devices->scratch_bytes = 0;
}

void kernel_devices_leave(kernel_devices *devices, const host_thread *user)
{
    const host_thread self = kernel_devices_thread(devices, user);
    const device_facts *facts = &devices->session->facts;
    if (devices->scratch_bytes > facts->memory_bytes / KEPT_SHARE)
        drop_scratch(devices);
    remote_release(&self, devices->remotes, facts->count);
    session_unlock(devices->session);
}

situ_status kernel_devices_prepare(kernel_devices *devices, const host_thread *user, remote *const *used,
                                   size_t count, uint64_t scratch_bytes)
{
    const host_thread self = kernel_devices_thread(devices, user);
    for (size_t i = 0; i < count && kernel_devices_are_dpus(devices); i++) {
        if (used[i]->waiting_requests)
            return situ_fail(self.error, SITU_UNSUPPORTED,
                             "DPU %" PRIu32
                             " is in the middle of a call, whose stack a kernel would overwrite",
                             used[i]->number);
    }
    SITU_TRY(exchange_start(&self, used, count));
    devices->uses_stacks = kernel_devices_are_dpus(devices) && scratch_bytes <= VM_STACK_BYTES;
    if (devices->uses_stacks)
        return SITU_OK;
    size_t end = 0;
    for (size_t i = 0; i < count; i++)
        end = used[i]->number < end ? end : used[i]->number + 1;
    if (!scratch_bytes || (scratch_bytes <= devices->scratch_bytes && end <= devices->scratch_count))
        return SITU_OK;
    drop_scratch(devices);
    uint64_t size_bytes = scratch_bytes < LEAST_SCRATCH_BYTES ? LEAST_SCRATCH_BYTES : scratch_bytes;
    situ_status status = heap_blocks_reserve(&self, devices->remotes, end, size_bytes, devices->scratch);
    if (status == SITU_LIMIT)
        return situ_fail(self.error, SITU_UNSUPPORTED,
                         "a device has no room for the %" PRIu64 " bytes that would be copied to it",
                         scratch_bytes);
    SITU_TRY(status);
    devices->scratch_count = end;
    devices->scratch_bytes = size_bytes;
    return SITU_OK;
}

static situ_status add_to_loader(kernel_devices *devices, const host_thread *self, planned_kernel *kernel,
                                 uint32_t *unit)
{
    loader *code = self->session->code;
    compiler_product *product;
    SITU_TRY(devices->target->operations->generate(devices->target, self, kernel, &product));
    situ_status status =
        code->operations->add(code, compiler_product_code(product), product->code_bytes, unit, self->error);
    free(product);
    return status;
}

static situ_status unit_of(kernel_devices *devices, const host_thread *self, planned_kernel *kernel,
                           uint32_t *out)
{
    const target_operations *operations = devices->target->operations;
    if (!kernel->symbol)
        SITU_TRY(operations->name(devices->target, self, kernel));
    uint32_t *unit = table_get(&devices->units, kernel->symbol, strlen(kernel->symbol));
    if (!unit) {
        if (!(unit = ARENA_NEW(&devices->session->memory, uint32_t, 1)))
            return situ_fail_memory(self->error);
        SITU_TRY(add_to_loader(devices, self, kernel, unit));
        if (!table_put(&devices->units, kernel->symbol, strlen(kernel->symbol), unit))
            return situ_fail_memory(self->error);
    }
    *out = *unit;
    return SITU_OK;
}

situ_status kernel_devices_install(kernel_devices *devices, const host_thread *user, planned_kernel *kernel,
                                   remote *const *used, size_t count, uint64_t *addresses)
{
    const host_thread self = kernel_devices_thread(devices, user);
    loader *code = devices->session->code;
    uint32_t unit;
    SITU_TRY(unit_of(devices, &self, kernel, &unit));
    uint32_t *numbers = remote_numbers(used, count);
    if (!numbers)
        return situ_fail_memory(self.error);
    situ_status status = code->operations->install(code, unit, numbers, count, self.error);
    for (size_t i = 0; addresses && i < count && status == SITU_OK; i++)
        status = code->operations->address(code, unit, kernel->symbol, numbers[i], &addresses[i], self.error);
    free(numbers);
    return status;
}
