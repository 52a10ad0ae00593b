#include "runtime/offload/side.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/arrays/shards.h"
#include "runtime/core/exchange.h"

/* Scratch memory above this share of a device's is given back after each nest. */
enum { KEPT_SHARE = 64, LEAST_SCRATCH_BYTES = 16 << 10 };

situ_status side_open(const host_thread *self, kernel_side **out)
{
    situ_session *session = self->session;
    size_t count = session->facts.count;
    kernel_side side = {
        .session = session,
        .devices = ARENA_NEW(&session->memory, remote *, count),
        .scratch = ARENA_NEW(&session->memory, array_shard, count),
    };
    if (!side.devices || !side.scratch)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++) {
        SITU_TRY(remote_numbered(self, (int64_t)i, &side.devices[i]));
        side.scratch[i].device = side.devices[i];
    }
    SITU_TRY(session->facts.architecture == DEVICE_ARCHITECTURE_DPU ? target_create_dpu(self, &side.target)
                                                                    : target_create_cpu(self, &side.target));
    *out = arena_copy(&session->memory, &side, sizeof side);
    return *out ? SITU_OK : situ_fail_memory(self->error);
}

situ_status side_enter(kernel_side *side, const host_thread *user)
{
    const host_thread self = side_thread(side, user);
    session_lock(side->session);
    situ_status status = remote_acquire(&self, side->devices, side->session->facts.count);
    if (status != SITU_OK)
        session_unlock(side->session);
    return status;
}

static void drop_scratch(kernel_side *side)
{
    shards_unpin(side->scratch, side->scratch_count);
    side->scratch_count = 0;
    side->scratch_bytes = 0;
}

void side_leave(kernel_side *side, const host_thread *user)
{
    const host_thread self = side_thread(side, user);
    const device_facts *facts = &side->session->facts;
    if (side->scratch_bytes > facts->memory_bytes / KEPT_SHARE)
        drop_scratch(side);
    remote_release(&self, side->devices, facts->count);
    session_unlock(side->session);
}

situ_status side_prepare(kernel_side *side, const host_thread *user, remote *const *devices, size_t count,
                         uint64_t scratch_bytes)
{
    const host_thread self = side_thread(side, user);
    for (size_t i = 0; i < count && side_has_dpus(side); i++) {
        if (devices[i]->waiting_requests)
            return situ_fail(self.error, SITU_UNSUPPORTED,
                             "DPU %" PRIu32
                             " is in the middle of a call, whose stack a kernel would overwrite",
                             devices[i]->number);
    }
    SITU_TRY(exchange_start(&self, devices, count));
    side->borrows_stacks = side_has_dpus(side) && scratch_bytes <= VM_STACK_BYTES;
    if (side->borrows_stacks)
        return SITU_OK;
    size_t end = 0;
    for (size_t i = 0; i < count; i++)
        end = devices[i]->number < end ? end : devices[i]->number + 1;
    if (!scratch_bytes || (scratch_bytes <= side->scratch_bytes && end <= side->scratch_count))
        return SITU_OK;
    drop_scratch(side);
    uint64_t size_bytes = scratch_bytes < LEAST_SCRATCH_BYTES ? LEAST_SCRATCH_BYTES : scratch_bytes;
    situ_status status = shards_reserve(&self, side->scratch, end, size_bytes);
    if (status == SITU_LIMIT)
        return situ_fail(self.error, SITU_UNSUPPORTED,
                         "a device has no room for the %" PRIu64 " bytes that would be copied to it",
                         scratch_bytes);
    SITU_TRY(status);
    side->scratch_count = end;
    side->scratch_bytes = size_bytes;
    return SITU_OK;
}

static situ_status unit_of(kernel_side *side, const host_thread *self, planned_kernel *kernel, uint32_t *out)
{
    const target_operations *operations = side->target->operations;
    if (!kernel->symbol)
        SITU_TRY(operations->name(side->target, self, kernel));
    uint32_t *unit = table_get(&side->units, kernel->symbol, strlen(kernel->symbol));
    if (!unit) {
        if (!(unit = ARENA_NEW(&side->session->memory, uint32_t, 1)))
            return situ_fail_memory(self->error);
        SITU_TRY(operations->generate(side->target, self, kernel, unit));
        if (!table_put(&side->units, kernel->symbol, strlen(kernel->symbol), unit))
            return situ_fail_memory(self->error);
    }
    *out = *unit;
    return SITU_OK;
}

situ_status side_install(kernel_side *side, const host_thread *user, planned_kernel *kernel,
                         remote *const *devices, size_t count, uint64_t *addresses)
{
    const host_thread self = side_thread(side, user);
    loader *code = side->session->code;
    uint32_t unit;
    SITU_TRY(unit_of(side, &self, kernel, &unit));
    uint32_t *numbers = remote_numbers(devices, count);
    if (!numbers)
        return situ_fail_memory(self.error);
    situ_status status = code->operations->install(code, unit, numbers, count, self.error);
    for (size_t i = 0; i < count && status == SITU_OK; i++)
        status = code->operations->address(code, unit, kernel->symbol, numbers[i], &addresses[i], self.error);
    free(numbers);
    return status;
}
