/*
 * On this machine bytes cost more than round trips, so an outcome is read only once it is known to count.
 * With far nodes it is the other way round. There each launch brings the start of every outcome and checks
 * the files, and the outcomes that are longer than that are read all together.
 *
 * A round that has needed several launches will probably need more. Those bring only as many of the newest
 * objects as the arguments of its host calls have reached so far.
 */
#include "runtime/loops/outcomes.h"

#include <string.h>

#include "device/batch.h"

enum { START_BYTES = 4 << 10, FEW_LAUNCHES = 4, SPARE_ARGUMENT_BYTES = 32 };

_Static_assert(sizeof(vm_loop_newest) <= START_BYTES, "they are read in place of an outcome");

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

static situ_status read_start(const host_thread *self, const loop_round *round, loop_share *share)
{
    share->has_outcome_start = round->launch_count < FEW_LAUNCHES;
    share->newest_bytes = VM_LOOP_NEWEST_BYTES;
    if (share->has_outcome_start)
        return read_bytes(self, share, share->outcome_start, START_BYTES);
    if (round->argument_bytes + SPARE_ARGUMENT_BYTES < VM_LOOP_NEWEST_BYTES)
        share->newest_bytes = round->argument_bytes + SPARE_ARGUMENT_BYTES;
    size_t skipped = VM_LOOP_NEWEST_BYTES - share->newest_bytes;
    return remote_read(self, worker_of(self, share), pool_region(pool_of(self), VM_REGION_OUTCOME) + skipped,
                       share->outcome_start + skipped, sizeof(vm_loop_newest) - skipped);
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
        SITU_TRY(read_start(self, round, share));
    }
    round->launch_count++;
    return arrays_check_files(self, &round->arrays);
}

void outcomes_offer_newest(const host_thread *self, heap_reader *reader)
{
    VECTOR_EACH (share, &round_of(self)->shares) {
        const vm_loop_newest *newest = (const vm_loop_newest *)share->outcome_start;
        if (share->worker != reader->device->number || !newest || newest->end < VM_LOOP_NEWEST_BYTES)
            continue;
        reader->anchor = newest->end;
        reader->prefetched = (prefetched_bytes){newest->end - share->newest_bytes, share->newest_bytes,
                                                newest->bytes + VM_LOOP_NEWEST_BYTES - share->newest_bytes};
    }
}

void outcomes_note_newest_used(const host_thread *self, const heap_reader *reader)
{
    loop_round *round = round_of(self);
    if (reader->lead_bytes > round->argument_bytes)
        round->argument_bytes = reader->lead_bytes;
}

situ_status outcomes_check_files(const host_thread *self, const loop_round *round)
{
    return self->session->facts.is_remote ? SITU_OK : arrays_check_files(self, &round->arrays);
}

static situ_status fetch(const host_thread *self, loop_share *share)
{
    uint64_t size_bytes = exchange_wide(worker_of(self, share)->control.reply.words);
    SITU_TRY(changes_allocate(self, worker_of(self, share), &share->changes));
    if (!share->has_outcome_start || size_bytes > START_BYTES)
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
