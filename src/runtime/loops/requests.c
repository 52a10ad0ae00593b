/*
 * A worker's iterations may be taken back, so the host does for it only what leaves no trace: it compiles,
 * adds to the image, and runs some methods (host_calls.c). Any other request fails, and the host runs that
 * iteration itself. That includes the exceptions that the JVM raises, so they are always HotSpot's own.
 */
#include "runtime/loops/requests.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/loops/additions.h"
#include "runtime/loops/constants.h"
#include "runtime/loops/host_calls.h"
#include "runtime/loops/lessons.h"
#include "runtime/loops/outcomes.h"
#include "runtime/loops/recollection.h"
#include "runtime/marshal/backtrace.h"

enum { MOST_PATIENCE_NANOS = NANOS_PER_SECOND, SPECULATION_PER_FIRST_SHARE = 8, FAR_PATIENCE_GROWTH = 3 };

/* Each worker of a device gets the same object, which was counted once as a root. */
static situ_status answer_with_object(const host_thread *self, remote *worker, uint32_t key)
{
    loop_round *round = round_of(self);
    round_device *device = &round->devices[worker->number / pool_of(self)->threads];
    VECTOR_EACH (known, &device->answers) {
        if (known->key == key && known->value != VM_FORGOTTEN) {
            exchange_answer(worker, known->value);
            return SITU_OK;
        }
    }
    loop_image *image = image_of(self, worker->number);
    size_t resident_count = image->residents.count;
    vm_ref object;
    SITU_TRY(constants_remember(self, round->loop, key));
    SITU_TRY(constants_add(self, image, key, &object));
    SITU_TRY(additions_send(self, image, resident_count));
    exchange_answer(worker, object);
    return vector_push(&device->answers, (vm_loop_answer){key, object}) ? SITU_OK
                                                                        : situ_fail_memory(self->error);
}

static situ_status serve_question(const host_thread *self, remote *const *workers, size_t count)
{
    loop_round *round = round_of(self);
    uint32_t key = workers[0]->control.reply.words[0];
    round->asked_nanos = clock_nanos();
    recollection_note(self, round->loop, key);
    if (constants_are_asked(self, key)) {
        for (size_t i = 0; i < count; i++)
            SITU_TRY(answer_with_object(self, workers[i], key));
        return SITU_OK;
    }
    SITU_TRY(lessons_answer(self, round->loop, workers, count, key));
    for (size_t i = 0; i < count; i++) {
        if (image_lacks_field(image_of(self, workers[i]->number)))
            return image_ask_for_restart(self, image_of(self, workers[i]->number));
    }
    return SITU_OK;
}

static situ_status serve_raise(const host_thread *self, remote *const *workers, size_t count)
{
    (void)count;
    const uint32_t *words = workers[0]->control.reply.words;
    java_class *class;
    if (words[0] == VM_RAISE_OUT_OF_MEMORY)
        return situ_fail(self->error, SITU_UNSUPPORTED, "the device runs out of memory");
    if (words[0] != VM_RAISE_CANNOT_LEAVE)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it throws an exception");
    SITU_TRY(layout_class_numbered(self, words[1], &class));
    return situ_fail(self->error, SITU_UNSUPPORTED, "it keeps a new %s, which is tied to its JVM",
                     class_name_of(class).text);
}

static bool has_stopped(const host_thread *self, const loop_share *share)
{
    const vm_reply *reply = &self->session->remotes[share->worker]->control.reply;
    return share->has_failed || reply->kind == VM_REPLY_THREW ||
           (reply->kind == VM_REPLY_DONE && !exchange_wide(reply->words));
}

/* A speculative share may be running iterations that Java never reaches, and never end. */
static situ_status serve_pause(const host_thread *self, remote *const *workers, size_t count)
{
    (void)count;
    loop_round *round = round_of(self);
    uint64_t now = clock_nanos() - round->started_nanos;
    const loop_share *share = round->shares.items;
    if (!round->first_ended_nanos &&
        self->session->remotes[share->worker]->control.reply.kind == VM_REPLY_DONE)
        round->first_ended_nanos = now;
    bool is_wanted = !round->first_ended_nanos ||
                     now < SPECULATION_PER_FIRST_SHARE * round->first_ended_nanos + MOST_PATIENCE_NANOS;
    for (; share->worker != workers[0]->number; share++)
        is_wanted &= !has_stopped(self, share);
    if (!is_wanted)
        return situ_fail(self->error, SITU_UNSUPPORTED, "its iterations are no longer wanted");
    /* Workers that pause together get about the same, since each waits for the last. */
    uint64_t quiet_nanos = clock_nanos() - round->asked_nanos;
    uint64_t more_nanos = round->is_on_one_far_node           ? FAR_PATIENCE_GROWTH * quiet_nanos
                          : quiet_nanos < MOST_PATIENCE_NANOS ? quiet_nanos
                                                              : MOST_PATIENCE_NANOS;
    exchange_answer(workers[0], round->least_patience_nanos + more_nanos);
    return SITU_OK;
}

static void describe_failure(const host_thread *self, remote *worker, const situ_error *cause, bool threw)
{
    loop_round *round = round_of(self);
    backtrace *trace = malloc(sizeof *trace);
    java_frames frames = {0};
    if (trace && backtrace_take(self, worker, trace) == SITU_OK)
        (void)backtrace_frames(self, worker, trace->words, trace->count, &frames);
    const java_frame *place = NULL;
    VECTOR_EACH (frame, &frames)
        place = place || frame->method->owner->is_platform || frame->method->owner->is_hidden ? place : frame;
    const char *what = threw ? "it throws an exception" : cause->message;
    if (place)
        text_format(round->reason, sizeof round->reason, "at line %d, %s",
                    java_method_line(place->method, place->offset), what);
    else
        text_format(round->reason, sizeof round->reason, "%s", what);
    vector_release(&frames);
    free(trace);
}

static void handle_failure(const host_thread *self, remote *const *workers, size_t count, bool in_java_code)
{
    (void)in_java_code;
    loop_round *round = round_of(self);
    situ_error cause = *self->error;
    bool threw = (*self->env)->ExceptionCheck(self->env);
    (*self->env)->ExceptionClear(self->env);
    for (size_t i = 0; i < count; i++) {
        VECTOR_EACH (share, &round->shares) {
            if (share->worker != workers[i]->number)
                continue;
            round->needs_restart |= image_of(self, workers[i]->number)->needs_restart;
            if (share == round->shares.items && !share->has_failed && !round->needs_restart)
                describe_failure(self, workers[i], &cause, threw);
            share->has_failed = true;
        }
        exchange_fail(self, workers[i], NULL);
    }
}

const request_handlers worker_request_handlers = {
    .by_kind = {[VM_REPLY_QUESTION] = {serve_question, true},
                [VM_REPLY_RAISE] = {serve_raise, true},
                [VM_REPLY_HOST_CALL] = {host_calls_serve, true},
                [VM_REPLY_PAUSE] = {serve_pause, true}},
    .handle_failure = handle_failure,
    .read_ahead = outcomes_read_ahead,
};
