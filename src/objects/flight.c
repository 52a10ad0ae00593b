#include "objects/flight.h"

#include "objects/exchange.h"
#include "objects/freight.h"
#include "objects/heap.h"
#include "objects/loans.h"
#include "objects/reporting.h"
#include "objects/statics.h"

typedef struct {
    const actor *self;
    const result_slots *slots;
    lane **lanes; /* the first `count` have not failed */
    size_t count;
    remote **devices; /* room for one a lane */
    jthrowable failure;
    uint32_t failed_sequence;
} flight;

situ_status flight_store(const actor *self, const result_slots *slots, jint slot, const call_result *result)
{
    JNIEnv *env = self->env;
    jobject object = result->object;
    if (slot == FLIGHT_NO_SLOT) {
        actor_drop(self, object);
    } else if (result->kind == JAVA_REFERENCE || !slots->primitives) {
        if (!slots->references)
            return situ_fail(self->error, SITU_INVALID, "the batch has no place for a result");
        SITU_TRY(call_box_result(self, result, &object));
        (*env)->SetObjectArrayElement(env, slots->references, slot, object);
        actor_drop(self, object);
    } else if (slots->has_longs) {
        (*env)->SetLongArrayRegion(env, slots->primitives, slot, 1, &(jlong){(jlong)result->bits});
    } else {
        (*env)->SetIntArrayRegion(env, slots->primitives, slot, 1, &(jint){(jint)result->bits});
    }
    return actor_check(self);
}

/* Keeps the pending exception or the error, if its call is the earliest that has failed. */
static void note_failure(flight *run, const lane *queue, size_t call)
{
    jthrowable failure = bridge_take_failure(run->self->env, run->self->error);
    uint32_t sequence = queue->calls.items[call].sequence;
    bool is_earliest = sequence < run->failed_sequence;
    actor_drop(run->self, is_earliest ? run->failure : failure);
    if (is_earliest) {
        run->failure = failure;
        run->failed_sequence = sequence;
    }
}

/* Takes a step on each lane, and leaves out from then on those where it fails. */
static void advance(flight *run, situ_status (*step)(const flight *, lane *))
{
    size_t kept = 0;
    for (size_t i = 0; i < run->count; i++) {
        lane *queue = run->lanes[i];
        if (step(run, queue) != SITU_OK) {
            note_failure(run, queue, 0);
            continue;
        }
        run->lanes[i] = run->lanes[kept];
        run->lanes[kept] = queue;
        run->devices[kept++] = queue->cargo.device;
    }
    run->count = kept;
}

static situ_status prepare(const flight *run, lane *queue)
{
    SITU_TRY(statics_refresh(run->self, queue->cargo.device));
    queue->cargo.device->wanted_bytes = queue->cargo.bytes.count;
    return SITU_OK;
}

static situ_status load(const flight *run, lane *queue)
{
    lane_seal(queue);
    SITU_TRY(freight_load(run->self, queue, run->count));
    lane_link(queue);
    return SITU_OK;
}

static situ_status check_finished(const flight *run, lane *queue)
{
    const actor *self = run->self;
    remote *device = queue->cargo.device;
    return device->order_bytes ? SITU_OK
                               : bridge_throw(self->env, exchange_take_failure(self, device), self->error);
}

static size_t count_completed(const lane *queue)
{
    const vm_report *report = &queue->cargo.device->control.report;
    if (report->kind == VM_REPORT_DONE)
        return queue->calls.count;
    size_t completed = report->words[2];
    for (size_t i = 0; i < report->words[1] && i < queue->groups.count; i++)
        completed += queue->groups.items[i].call_count;
    return completed < queue->calls.count ? completed : queue->calls.count - 1;
}

static situ_status deliver_result(const flight *run, const lane_group *group, const uint32_t *words,
                                  jint slot, unpacker *unpacking)
{
    call_result result;
    reader_anchor(&unpacking->source, *words);
    SITU_TRY(call_read_result(unpacking, group->target, words, &result));
    if (result.kind == JAVA_REFERENCE)
        freight_note_result(group, &unpacking->source);
    return flight_store(run->self, run->slots, slot, &result);
}

/* On failure `*call` is the call at fault. */
static situ_status deliver(const flight *run, const lane *queue, unpacker *unpacking, size_t *call)
{
    freight_show_loans(queue, &unpacking->source);
    SITU_TRY(loans_return(unpacking, &queue->cargo));
    size_t completed = count_completed(queue), word = 0;
    VECTOR_EACH (group, &queue->groups) {
        for (uint32_t i = 0; i < group->call_count; i++, ++*call) {
            if (*call == completed)
                return call_rethrow(unpacking);
            jint slot = queue->calls.items[*call].slot;
            if (slot != FLIGHT_NO_SLOT) {
                freight_show_result(queue, group, i, &unpacking->source);
                SITU_TRY(deliver_result(run, group, queue->results.items + word, slot, unpacking));
            }
            word += java_kind_words(group->target->result);
        }
        word = lane_even(word);
    }
    return SITU_OK;
}

static situ_status launch(flight *run)
{
    const actor *self = run->self;
    uint32_t calls_bytes = 0;
    for (size_t i = 0; i < run->count; i++)
        if (run->lanes[i]->words.count * sizeof(uint32_t) > calls_bytes)
            calls_bytes = (uint32_t)(run->lanes[i]->words.count * sizeof(uint32_t));
    for (size_t i = 0; i < run->count; i++) {
        const lane *queue = run->lanes[i];
        uint32_t words[] = {(uint32_t)queue->groups.count, calls_bytes,
                            (uint32_t)(queue->result_words * sizeof(uint32_t))};
        exchange_order(queue->cargo.device, VM_ORDER_BATCH, queue->freight_granule, words,
                       sizeof words / sizeof *words);
        counter_add(&self->session->counters, COUNTER_CALLS, queue->calls.count);
        if (self->session->recorder)
            reporting_batched_calls(self, queue);
    }
    SITU_TRY(lanes_send(self, run->lanes, run->count));
    SITU_TRY(exchange_run_each(self, run->devices, run->count));
    advance(run, check_finished);
    return lanes_receive(self, run->lanes, run->count, calls_bytes);
}

static situ_status fly(flight *run)
{
    const actor *self = run->self;
    advance(run, prepare);
    SITU_TRY(heap_prepare(self, run->devices, run->count));
    advance(run, load);
    SITU_TRY(launch(run));
    for (size_t i = 0; i < run->count; i++) {
        unpacker unpacking = unpacker_make(self, run->devices[i], READER_SMALL_BLOCK_BYTES);
        size_t call = 0;
        if (deliver(run, run->lanes[i], &unpacking, &call) != SITU_OK)
            note_failure(run, run->lanes[i], call);
        unpacker_release(&unpacking);
    }
    for (size_t i = 0; i < run->count; i++)
        freight_learn(run->lanes[i]);
    return run->failed_sequence == UINT32_MAX ? SITU_OK : bridge_throw(self->env, run->failure, self->error);
}

situ_status flight_run(const actor *self, lane **lanes, size_t count, const result_slots *slots)
{
    remote **owned = (remote **)malloc(2 * count * sizeof(remote *));
    if (!owned)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        owned[i] = lanes[i]->cargo.device;
    situ_status status = exchange_begin(self, owned, count);
    if (status == SITU_OK) {
        status = fly(&(flight){self, slots, lanes, count, owned + count, NULL, UINT32_MAX});
        remote_release(self, owned, count);
    }
    free((void *)owned);
    return status;
}
