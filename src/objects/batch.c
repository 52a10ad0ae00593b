#include "objects/batch.h"

#include "objects/exchange.h"
#include "objects/flight.h"
#include "objects/roots.h"

/* A full queue gives each DPU work enough for all its tasklets; for 64 it fits the host's last-level cache.
 */
enum { FULL_CALL_COUNT = 1 << 16, FULL_CALLS_PER_LANE = 1 << 10, FULL_PARCEL_BYTES = 64 << 20 };

static bool is_full(const call_batch *batch)
{
    return batch->parcel_bytes >= FULL_PARCEL_BYTES ||
           (batch->call_count >= FULL_CALL_COUNT &&
            batch->call_count >= batch->busy_lanes.count * FULL_CALLS_PER_LANE);
}

static situ_status prepare(const actor *self, call_batch *batch, jarray primitives, jobjectArray references)
{
    JNIEnv *env = self->env;
    batch->lanes = (lane **)calloc(self->session->facts.count, sizeof(lane *));
    if (!batch->lanes)
        return situ_fail_memory(self->error);
    batch->slots.has_longs = primitives && (*env)->IsInstanceOf(env, primitives, self->session->java.longs);
    SITU_TRY(bridge_keep(env, primitives, &batch->slots.primitives, self->error));
    return bridge_keep(env, references, &batch->slots.references, self->error);
}

situ_status batch_begin(const actor *self, jarray primitives, jobjectArray references, call_batch **out)
{
    call_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return situ_fail_memory(self->error);
    batch->session = self->session;
    situ_status status = prepare(self, batch, primitives, references);
    if (status == SITU_OK)
        *out = batch;
    else
        batch_end(self, batch);
    return status;
}

void batch_end(const actor *self, call_batch *batch)
{
    for (size_t i = 0; batch->lanes && i < self->session->facts.count; i++) {
        lane *queue = batch->lanes[i];
        if (!queue)
            continue;
        roots_unpin(queue->cargo.device, &queue->cargo.pins);
        lane_release(self, queue);
        free(queue);
    }
    (*self->env)->DeleteGlobalRef(self->env, batch->slots.primitives);
    (*self->env)->DeleteGlobalRef(self->env, batch->slots.references);
    vector_release(&batch->busy_lanes);
    table_release(&batch->written_arrays);
    free((void *)batch->lanes);
    free(batch);
}

situ_status batch_flush(const actor *self, call_batch *batch)
{
    if (batch->call_count == 0)
        return SITU_OK;
    situ_status status = flight_run(self, batch->busy_lanes.items, batch->busy_lanes.count, &batch->slots);
    VECTOR_EACH (queue, &batch->busy_lanes)
        lane_clear(self, *queue);
    table_release(&batch->written_arrays);
    batch->busy_lanes.count = batch->parcel_bytes = batch->call_count = 0;
    return status;
}

static situ_status find_lane(const actor *self, call_batch *batch, jint number, lane **out)
{
    remote *device;
    SITU_TRY(remote_numbered(self, number, &device));
    if (!batch->lanes[number]) {
        lane *queue = calloc(1, sizeof *queue);
        if (!queue || roots_pin(self, device, &queue->cargo.pins) != SITU_OK) {
            free(queue);
            return situ_fail_memory(self->error);
        }
        queue->cargo.device = device;
        batch->lanes[number] = queue;
    }
    *out = batch->lanes[number];
    return SITU_OK;
}

/* Packing may put a constant on the device. */
static situ_status pack_call(const actor *self, const call_request *request, parcel *cargo, call_words *call)
{
    if (request->handle)
        return arguments_pack(self, request, cargo, call);
    SITU_TRY(remote_acquire(self, &cargo->device, 1));
    situ_status status = arguments_pack(self, request, cargo, call);
    remote_release(self, &cargo->device, 1);
    return status;
}

static situ_status call_now(const actor *self, call_batch *batch, jint slot, const call_request *request)
{
    call_result result;
    SITU_TRY(batch_flush(self, batch));
    SITU_TRY(call_make(self, request, &result));
    return flight_store(self, &batch->slots, slot, &result);
}

static situ_status hash_of(const actor *self, const parcel_loan *loan, jint *out)
{
    const bridge *java = &self->session->java;
    *out = (*self->env)->CallStaticIntMethod(self->env, java->system, java->identity_hash, loan->array);
    return actor_check(self);
}

/* Whether a queued call may write one of the arrays that the parcel lends from `first` on. */
static situ_status lends_written_array(const actor *self, const call_batch *batch, const parcel *cargo,
                                       size_t first, bool *out)
{
    for (size_t i = first; batch->written_arrays.entries && !*out && i < cargo->loans.count; i++) {
        jint hash;
        SITU_TRY(hash_of(self, &cargo->loans.items[i], &hash));
        *out = table_get(&batch->written_arrays, &hash, sizeof hash);
    }
    return SITU_OK;
}

static situ_status note_written(const actor *self, call_batch *batch, const parcel *cargo, size_t first,
                                jint *kinds)
{
    for (size_t i = first; i < cargo->loans.count; i++) {
        jint hash;
        SITU_TRY(hash_of(self, &cargo->loans.items[i], &hash));
        if (!table_put(&batch->written_arrays, &hash, sizeof hash, batch))
            return situ_fail_memory(self->error);
        *kinds |= 1 << (cargo->loans.items[i].class->component->kind - 'A');
    }
    return SITU_OK;
}

/* Leaves `must_wait` false if the call was added. */
static situ_status add_call(const actor *self, call_batch *batch, lane *queue, jint slot,
                            const call_request *request, jint *written, bool *must_wait)
{
    parcel *cargo = &queue->cargo;
    size_t first_loan = cargo->loans.count;
    call_words call;
    SITU_TRY(pack_call(self, request, cargo, &call));
    *must_wait = call.count > VM_MAX_BATCH_ARGUMENT_WORDS;
    SITU_TRY(lends_written_array(self, batch, cargo, first_loan, must_wait));
    if (*must_wait)
        return SITU_OK;
    if (call.writes_arrays)
        SITU_TRY(note_written(self, batch, cargo, first_loan, written));
    return lane_add(self, queue, &call, (lane_call){slot, batch->call_count});
}

situ_status batch_queue(const actor *self, call_batch *batch, jint slot, const call_request *request,
                        jint *written)
{
    lane *queue;
    SITU_TRY(find_lane(self, batch, request->device, &queue));
    if (!vector_reserve(&batch->busy_lanes, batch->busy_lanes.count + 1))
        return situ_fail_memory(self->error);
    parcel *cargo = &queue->cargo;
    parcel_mark before = parcel_mark_of(cargo);
    bool must_wait = false;
    situ_status status = add_call(self, batch, queue, slot, request, written, &must_wait);
    if (status != SITU_OK || must_wait) {
        parcel_roll_back(self, cargo, before);
        *written = must_wait ? BATCH_NOT_QUEUED : 0;
        return must_wait ? call_now(self, batch, slot, request) : status;
    }
    if (queue->calls.count == 1)
        batch->busy_lanes.items[batch->busy_lanes.count++] = queue;
    batch->call_count++;
    batch->parcel_bytes += cargo->bytes.count - before.bytes;
    return is_full(batch) || lane_is_full(queue) ? batch_flush(self, batch) : SITU_OK;
}
