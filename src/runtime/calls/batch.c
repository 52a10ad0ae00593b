/*
 * A launch costs far more than a short call, so a batch collects calls and runs many with one launch. Each
 * device has a call_queue. Queueing a call packs its arguments at once, and notes the slot, an index in a
 * Java array, that is to take its result. A flush runs all queues (batch_launch.h); it happens when Java
 * asks, or when the batch or one queue is full.
 *
 * The results must be those of making each device's calls in order. But lent arrays are copied when a call is
 * queued, and copied back only at the flush, so a later call would miss an earlier one's writes. The batch
 * therefore remembers the arrays that queued calls may write, by identity hash. A call that passes one of
 * them is not queued: the batch is flushed, and the call is made alone. So is a call with too many arguments
 * for a batch. Two arrays with one hash cost only a needless flush. Nor is a call queued that takes an
 * object to its device while an earlier call may yet write another device's replica of it.
 */
#include "runtime/calls/batch.h"

#include "bytecode/analysis/array_kinds.h"
#include "runtime/calls/batch_launch.h"
#include "runtime/core/exchange.h"
#include "runtime/core/pins.h"
#include "runtime/marshal/originals.h"

/* A full batch has work for all tasklets of each DPU, and for 64 DPUs fits the host's last-level cache. */
enum { FULL_CALL_COUNT = 1 << 16, FULL_CALLS_PER_QUEUE = 1 << 10, FULL_TOTAL_IMAGE_BYTES = 64 << 20 };

static bool is_full(const call_batch *batch)
{
    return batch->heap_image_bytes >= FULL_TOTAL_IMAGE_BYTES ||
           (batch->call_count >= FULL_CALL_COUNT &&
            batch->call_count >= batch->busy_queues.count * FULL_CALLS_PER_QUEUE);
}

static situ_status prepare(const host_thread *self, call_batch *batch, jarray primitives,
                           jobjectArray references)
{
    JNIEnv *env = self->env;
    batch->queues = (call_queue **)calloc(self->session->facts.count, sizeof(call_queue *));
    if (!batch->queues)
        return situ_fail_memory(self->error);
    batch->slots.has_longs = primitives && (*env)->IsInstanceOf(env, primitives, self->session->java.longs);
    SITU_TRY(bridge_keep(env, primitives, &batch->slots.primitives, self->error));
    return bridge_keep(env, references, &batch->slots.references, self->error);
}

situ_status batch_begin(const host_thread *self, jarray primitives, jobjectArray references, call_batch **out)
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

void batch_end(const host_thread *self, call_batch *batch)
{
    for (size_t i = 0; batch->queues && i < self->session->facts.count; i++) {
        call_queue *queue = batch->queues[i];
        if (!queue)
            continue;
        pins_remove_list(queue->image.device, &queue->image.pins);
        call_queue_release(self, queue);
        free(queue);
    }
    (*self->env)->DeleteGlobalRef(self->env, batch->slots.primitives);
    (*self->env)->DeleteGlobalRef(self->env, batch->slots.references);
    vector_release(&batch->busy_queues);
    table_release(&batch->written_arrays);
    free((void *)batch->queues);
    free(batch);
}

situ_status batch_flush(const host_thread *self, call_batch *batch)
{
    if (batch->call_count == 0)
        return SITU_OK;
    situ_status status =
        batch_launch_run(self, batch->busy_queues.items, batch->busy_queues.count, &batch->slots);
    VECTOR_EACH (queue, &batch->busy_queues)
        call_queue_clear(self, *queue);
    table_release(&batch->written_arrays);
    batch->busy_queues.count = batch->heap_image_bytes = batch->call_count = 0;
    return status;
}

static situ_status find_queue(const host_thread *self, call_batch *batch, jint number, call_queue **out)
{
    remote *device;
    SITU_TRY(remote_numbered(self, number, &device));
    if (!batch->queues[number]) {
        call_queue *queue = calloc(1, sizeof *queue);
        if (!queue || pins_add_list(self, device, &queue->image.pins) != SITU_OK) {
            free(queue);
            return situ_fail_memory(self->error);
        }
        queue->image.device = device;
        batch->queues[number] = queue;
    }
    *out = batch->queues[number];
    return SITU_OK;
}

/* Packing looks at what the device has. */
static situ_status pack_call(const host_thread *self, const call_request *request, heap_image *image,
                             call_words *call)
{
    if (request->handle)
        return arguments_pack(self, request, image, call);
    SITU_TRY(remote_acquire(self, &image->device, 1));
    situ_status status = arguments_pack(self, request, image, call);
    remote_release(self, &image->device, 1);
    return status;
}

static situ_status call_now(const host_thread *self, call_batch *batch, jint slot,
                            const call_request *request)
{
    call_result result;
    SITU_TRY(batch_flush(self, batch));
    SITU_TRY(call_make(self, request, &result));
    return batch_store_result(self, &batch->slots, slot, &result);
}

/* Whether a queued call may write one of the copied arrays of the heap image from `first` on. */
static situ_status copies_written_array(const host_thread *self, const call_batch *batch,
                                        const heap_image *image, size_t first, bool *out)
{
    for (size_t i = first; batch->written_arrays.entries && !*out && i < image->arrays.count; i++) {
        jint hash = jvm_identity_hash(self->session->host, image->arrays.items[i].array);
        *out = table_get(&batch->written_arrays, &hash, sizeof hash);
    }
    return SITU_OK;
}

static bool copies_shared_object(const host_thread *self, const heap_image *image, heap_image_mark before)
{
    for (size_t i = before.arrays; i < image->arrays.count; i++)
        if (originals_find(self, image->arrays.items[i].array))
            return true;
    for (size_t i = before.replicas; i < image->replicas.count; i++)
        if (image->replicas.items[i]->watched && image->replicas.items[i]->original->replica_count > 1)
            return true;
    return false;
}

static situ_status note_written(const host_thread *self, call_batch *batch, const heap_image *image,
                                size_t first, jint *kinds)
{
    for (size_t i = first; i < image->arrays.count; i++) {
        jint hash = jvm_identity_hash(self->session->host, image->arrays.items[i].array);
        if (!table_put(&batch->written_arrays, &hash, sizeof hash, batch))
            return situ_fail_memory(self->error);
        *kinds |= (jint)arrays_of(image->arrays.items[i].shape->class->component->kind);
    }
    return SITU_OK;
}

/* Leaves `must_wait` false if the call was added. */
static situ_status add_call(const host_thread *self, call_batch *batch, call_queue *queue, jint slot,
                            const call_request *request, jint *written, bool *must_wait)
{
    heap_image *image = &queue->image;
    heap_image_mark before = heap_image_mark_of(image);
    call_words call;
    SITU_TRY(pack_call(self, request, image, &call));
    *must_wait = call.count > VM_MAX_BATCH_ARGUMENT_WORDS ||
                 (call.shares_arrays && batch->written_arrays.entries) ||
                 (batch->writes_shared && copies_shared_object(self, image, before));
    SITU_TRY(copies_written_array(self, batch, image, before.arrays, must_wait));
    if (*must_wait)
        return SITU_OK;
    *written |= call.shares_arrays ? BATCH_SHARES_ARGUMENT : 0;
    if (call.writes_arrays)
        SITU_TRY(note_written(self, batch, image, before.arrays, written));
    return call_queue_add(self, queue, &call, (queued_call){slot, batch->call_count});
}

situ_status batch_queue(const host_thread *self, call_batch *batch, jint slot, const call_request *request,
                        jint *written)
{
    call_queue *queue;
    SITU_TRY(find_queue(self, batch, request->device, &queue));
    if (!vector_reserve(&batch->busy_queues, batch->busy_queues.count + 1))
        return situ_fail_memory(self->error);
    heap_image *image = &queue->image;
    heap_image_mark before = heap_image_mark_of(image);
    bool must_wait = false;
    situ_status status = add_call(self, batch, queue, slot, request, written, &must_wait);
    if (status != SITU_OK || must_wait) {
        heap_image_roll_back(self, image, before);
        *written = must_wait ? BATCH_NOT_QUEUED : 0;
        return must_wait ? call_now(self, batch, slot, request) : status;
    }
    if (queue->calls.count == 1)
        batch->busy_queues.items[batch->busy_queues.count++] = queue;
    batch->call_count++;
    batch->heap_image_bytes += image->bytes.count - before.bytes;
    return is_full(batch) || call_queue_is_full(queue) ? batch_flush(self, batch) : SITU_OK;
}
