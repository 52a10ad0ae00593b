/*
 * On this machine bytes cost more than round trips, so an outcome is read only once it is known to count.
 * With far nodes it is the other way round. There each launch brings the start of every outcome and checks
 * the files, and the outcomes that are longer than that are read all together. A worker that keeps calling
 * the host will probably do so again, so only as much is brought as a call needs.
 */
#include "runtime/loops/outcomes.h"

#include <string.h>

#include "device/batch.h"

enum { START_BYTES = 4 << 10, FEW_HOST_CALLS = 4 };

static remote *worker_of(const host_thread *self, const loop_share *share)
{
    return self->session->remotes[share->worker];
}

bool outcomes_has(const host_thread *self, const loop_share *share)
{
    const remote *worker = worker_of(self, share);
    return worker->order_bytes && worker->control.reply.kind == VM_REPLY_DONE &&
           exchange_wide(worker->control.reply.words);
}

static situ_status read_bytes(const host_thread *self, const loop_share *share, void *to, size_t size_bytes)
{
    return remote_read(self, worker_of(self, share), pool_region(pool_of(self), VM_REGION_OUTCOME), to,
                       size_bytes);
}

static bool is_among(const remote *worker, remote *const *workers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (workers[i] == worker)
            return true;
    return false;
}

situ_status outcomes_read_ahead(const host_thread *self, remote *const *workers, size_t count)
{
    loop_round *round = round_of(self);
    if (!self->session->facts.is_remote || !round->has_started)
        return SITU_OK;
    VECTOR_EACH (share, &round->shares) {
        if (!is_among(worker_of(self, share), workers, count))
            continue;
        if (!share->outcome_start && !(share->outcome_start = malloc(START_BYTES)))
            return situ_fail_memory(self->error);
        share->start_bytes = round->host_call_count > FEW_HOST_CALLS ? sizeof(vm_loop_newest) : START_BYTES;
        SITU_TRY(read_bytes(self, share, share->outcome_start, share->start_bytes));
    }
    return arrays_check_files(self, &round->arrays);
}

const vm_loop_newest *outcomes_newest_objects(const host_thread *self, const remote *worker)
{
    _Static_assert(sizeof(vm_loop_newest) <= START_BYTES, "they are read in place of an outcome");
    VECTOR_EACH (share, &round_of(self)->shares)
        if (share->worker == worker->number)
            return (const vm_loop_newest *)share->outcome_start;
    return NULL;
}

situ_status outcomes_check_files(const host_thread *self, const loop_round *round)
{
    return self->session->facts.is_remote ? SITU_OK : arrays_check_files(self, &round->arrays);
}

static situ_status fetch(const host_thread *self, loop_share *share)
{
    uint64_t size_bytes = exchange_wide(worker_of(self, share)->control.reply.words);
    SITU_TRY(changes_allocate(self, worker_of(self, share), &share->changes));
    if (size_bytes > share->start_bytes)
        return read_bytes(self, share, share->changes.outcome, size_bytes);
    memcpy(share->changes.outcome, share->outcome_start, size_bytes);
    return SITU_OK;
}

static situ_status fetch_from(const host_thread *self, loop_round *round, loop_share *first)
{
    loop_share *end = self->session->facts.is_remote ? round->shares.items + round->shares.count : first + 1;
    SITU_TRY(fetch(self, first));
    for (loop_share *share = first + 1; share < end && outcomes_has(self, share); share++)
        SITU_TRY(fetch(self, share));
    return SITU_OK;
}

situ_status outcomes_read(const host_thread *self, loop_round *round, loop_share *share)
{
    if (!share->changes.outcome) {
        device_batch batch;
        device_batch_begin(&batch);
        SITU_TRY(device_batch_finish(&batch, fetch_from(self, round, share), self->error));
    }
    return changes_parse(self, image_of(self, share->worker), worker_of(self, share), &share->changes);
}
