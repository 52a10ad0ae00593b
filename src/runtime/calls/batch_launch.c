/*
 * One flush of a batch. It owns all the devices throughout, and takes each step for every queue before the
 * next step, so that the devices share launches and transfers:
 *
 *     1. Send the host's changes in shared state, and reserve heap for the images.
 *     2. Place each image, or make it part of the payload (batch_payload.h), and complete the words.
 *     3. Send the words, run VM_ORDER_BATCH in one exchange, and read the results.
 *     4. Take the devices' changes, copy lent arrays back, and store each result in its slot.
 *
 * A queue that fails at some step drops out, and the others go on. If a call throws, the results before it in
 * its queue are still delivered, and the calls after it are dropped. At the end, of all the failures, that of
 * the call which was queued first is thrown, as a plain loop would have done.
 */
#include "runtime/calls/batch_launch.h"

#include "runtime/calls/batch_payload.h"
#include "runtime/core/exchange.h"
#include "runtime/core/heap.h"
#include "runtime/marshal/copy_back.h"
#include "runtime/sharing/sharing.h"

typedef struct {
    const host_thread *self;
    const result_slots *slots;
    call_queue **queues; /* the first `count` have not failed */
    size_t count;
    remote **devices; /* room for one a queue */
    jthrowable failure;
    uint32_t failed_sequence;
} batch_launch;

situ_status batch_store_result(const host_thread *self, const result_slots *slots, jint slot,
                               const call_result *result)
{
    JNIEnv *env = self->env;
    jobject object = result->object;
    if (slot == BATCH_NO_SLOT) {
        host_thread_drop(self, object);
    } else if (result->kind == JAVA_REFERENCE || !slots->primitives) {
        if (!slots->references)
            return situ_fail(self->error, SITU_INVALID, "the batch has no place for a result");
        SITU_TRY(call_box_result(self, result, &object));
        (*env)->SetObjectArrayElement(env, slots->references, slot, object);
        host_thread_drop(self, object);
    } else if (slots->has_longs) {
        (*env)->SetLongArrayRegion(env, slots->primitives, slot, 1, &(jlong){(jlong)result->bits});
    } else {
        (*env)->SetIntArrayRegion(env, slots->primitives, slot, 1, &(jint){(jint)result->bits});
    }
    return host_thread_check(self);
}

/* Keeps the pending exception or the error, if its call is the earliest that has failed. */
static void note_failure(batch_launch *run, const call_queue *queue, size_t call)
{
    jthrowable failure = bridge_take_failure(run->self->env, run->self->error);
    uint32_t sequence = queue->calls.items[call].sequence;
    bool is_earliest = sequence < run->failed_sequence;
    host_thread_drop(run->self, is_earliest ? run->failure : failure);
    if (is_earliest) {
        run->failure = failure;
        run->failed_sequence = sequence;
    }
}

/* Takes a step on each queue, and leaves out from then on those where it fails. */
static void advance(batch_launch *run, situ_status (*step)(const batch_launch *, call_queue *))
{
    size_t kept = 0;
    for (size_t i = 0; i < run->count; i++) {
        call_queue *queue = run->queues[i];
        if (step(run, queue) != SITU_OK) {
            note_failure(run, queue, 0);
            continue;
        }
        run->queues[i] = run->queues[kept];
        run->queues[kept] = queue;
        run->devices[kept++] = queue->image.device;
    }
    run->count = kept;
}

static situ_status prepare(const batch_launch *run, call_queue *queue)
{
    VECTOR_EACH (group, &queue->groups)
        SITU_TRY(sharing_add_entry(run->self, queue->image.device, group->target->method));
    SITU_TRY(sharing_begin(run->self, &queue->image));
    queue->image.device->wanted_bytes = queue->image.bytes.count;
    return SITU_OK;
}

static situ_status complete_words(const batch_launch *run, call_queue *queue)
{
    call_queue_seal(queue);
    SITU_TRY(batch_payload_plan(run->self, queue, run->count));
    call_queue_link(queue);
    return SITU_OK;
}

/* An image in the payload is on the device only once the launch has begun. */
static situ_status commit(const batch_launch *run, call_queue *queue)
{
    return heap_image_commit(run->self, &queue->image);
}

static situ_status check_finished(const batch_launch *run, call_queue *queue)
{
    const host_thread *self = run->self;
    remote *device = queue->image.device;
    return device->order_bytes ? SITU_OK
                               : bridge_throw(self->env, exchange_take_failure(self, device), self->error);
}

static size_t count_completed(const call_queue *queue)
{
    const vm_reply *reply = &queue->image.device->control.reply;
    if (reply->kind == VM_REPLY_DONE)
        return queue->calls.count;
    size_t completed = reply->words[2];
    for (size_t i = 0; i < reply->words[1] && i < queue->groups.count; i++)
        completed += queue->groups.items[i].call_count;
    return completed < queue->calls.count ? completed : queue->calls.count - 1;
}

static situ_status deliver_result(const batch_launch *run, const call_group *group, const uint32_t *words,
                                  jint slot, unpacker *unpacking)
{
    call_result result;
    heap_reader_anchor(&unpacking->source, *words);
    SITU_TRY(call_read_result(unpacking, group->target, words, &result));
    if (result.kind == JAVA_REFERENCE)
        batch_payload_note_result(group, &unpacking->source);
    return batch_store_result(run->self, run->slots, slot, &result);
}

/* On failure `*call` is the call at fault. */
static situ_status deliver(const batch_launch *run, const call_queue *queue, unpacker *unpacking,
                           size_t *call)
{
    SITU_TRY(sharing_end(run->self, queue->image.device, SITU_OK));
    batch_payload_show_arrays(queue, &unpacking->source);
    SITU_TRY(copy_back_arrays(unpacking, &queue->image));
    size_t completed = count_completed(queue), word = 0;
    VECTOR_EACH (group, &queue->groups) {
        for (uint32_t i = 0; i < group->call_count; i++, ++*call) {
            if (*call == completed)
                return call_rethrow(unpacking);
            jint slot = queue->calls.items[*call].slot;
            if (slot != BATCH_NO_SLOT) {
                batch_payload_show_result(queue, group, i, &unpacking->source);
                SITU_TRY(deliver_result(run, group, queue->results.items + word, slot, unpacking));
            }
            word += java_kind_words(group->target->result);
        }
        word = call_queue_even(word);
    }
    return SITU_OK;
}

static void record(const host_thread *self, const call_queue *queue)
{
    VECTOR_EACH (group, &queue->groups) {
        const call_target *target = group->target;
        recorded_calls calls = {target->method, queue->image.device->number, group->call_count, true,
                                target->is_constructor};
        recorder_calls(self->session->recorder, &calls);
    }
}

static situ_status launch(batch_launch *run)
{
    const host_thread *self = run->self;
    uint32_t calls_bytes = 0;
    for (size_t i = 0; i < run->count; i++)
        if (run->queues[i]->words.count * sizeof(uint32_t) > calls_bytes)
            calls_bytes = (uint32_t)(run->queues[i]->words.count * sizeof(uint32_t));
    for (size_t i = 0; i < run->count; i++) {
        const call_queue *queue = run->queues[i];
        uint32_t words[] = {(uint32_t)queue->groups.count, calls_bytes,
                            (uint32_t)(queue->result_words * sizeof(uint32_t))};
        exchange_order(queue->image.device, VM_ORDER_BATCH, queue->payload_granule, words,
                       sizeof words / sizeof *words);
        counter_add(&self->session->counters, COUNTER_CALLS, queue->calls.count);
        if (self->session->recorder)
            record(self, queue);
    }
    SITU_TRY(call_queues_send(self, run->queues, run->count));
    advance(run, commit);
    SITU_TRY(exchange_run_each(self, run->devices, run->count));
    advance(run, check_finished);
    return call_queues_receive(self, run->queues, run->count, calls_bytes);
}

static situ_status run_queues(batch_launch *run)
{
    const host_thread *self = run->self;
    advance(run, prepare);
    SITU_TRY(heap_prepare(self, run->devices, run->count));
    advance(run, complete_words);
    SITU_TRY(launch(run));
    for (size_t i = 0; i < run->count; i++) {
        unpacker unpacking = unpacker_make(self, run->devices[i], HEAP_READER_SMALL_BLOCK_BYTES);
        size_t call = 0;
        if (deliver(run, run->queues[i], &unpacking, &call) != SITU_OK)
            note_failure(run, run->queues[i], call);
        unpacker_release(&unpacking);
    }
    for (size_t i = 0; i < run->count; i++)
        batch_payload_learn(run->queues[i]);
    return run->failed_sequence == UINT32_MAX ? SITU_OK : bridge_throw(self->env, run->failure, self->error);
}

situ_status batch_launch_run(const host_thread *self, call_queue **queues, size_t count,
                             const result_slots *slots)
{
    remote **owned = (remote **)malloc(2 * count * sizeof(remote *));
    if (!owned)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        owned[i] = queues[i]->image.device;
    situ_status status = exchange_begin(self, owned, count);
    if (status == SITU_OK) {
        status = run_queues(&(batch_launch){self, slots, queues, count, owned + count, NULL, UINT32_MAX});
        for (size_t i = 0; i < count; i++)
            if (owned[i]->watched.running.count > 0)
                status = sharing_end(self, owned[i], status);
        remote_release(self, owned, count);
    }
    free((void *)owned);
    return status;
}
