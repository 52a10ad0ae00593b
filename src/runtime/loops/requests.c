/*
 * A worker's iterations may be taken back, so the host does for it only what leaves no trace: it compiles,
 * adds to the image, and runs methods that may be repeated, such as String.format. It also opens arrays, and
 * closes those that were opened since the last checkpoint. Any other request fails, and the host runs that
 * iteration itself. That includes the exceptions that the JVM raises, so they are always HotSpot's own.
 */
#include "runtime/loops/requests.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/loops/constants.h"
#include "runtime/marshal/backtrace.h"
#include "runtime/requests/host_call.h"
#include "runtime/requests/questions.h"

/* A round trip costs about as much as moving so many bytes. */
enum { FREE_HOST_CALLS = 1000, BYTES_PER_HOST_CALL = 8 << 10 };
enum { MOST_PATIENCE_NANOS = NANOS_PER_SECOND, SPECULATION_PER_FIRST_SHARE = 8 };

static loop_round *round_of(const host_thread *self)
{
    return pool_of(self)->round;
}

static loop_image *image_of(const host_thread *self, const remote *worker)
{
    return &round_device_of(self, worker->number)->image;
}

situ_status requests_check_threads(const host_thread *self, const loop_image *image)
{
    const worker_pool *pool = pool_of(self);
    bool is_shared =
        image->synchronising &&
        (*self->env)->CallStaticBooleanMethod(self->env, pool->threads_class, pool->other_threads_exist);
    SITU_TRY(host_thread_check(self));
    return is_shared ? situ_fail(self->error, SITU_UNSUPPORTED,
                                 "it uses a %s, through which it may synchronise with other threads",
                                 class_name_of(image->synchronising).text)
                     : SITU_OK;
}

/* A resident array among what was added has no view and no lease. */
static situ_status send_additions(const host_thread *self, loop_image *image, size_t resident_count)
{
    if (image->residents.count != resident_count) {
        image->is_broken = true;
        return image_ask_for_restart(self, image);
    }
    situ_status status = requests_check_threads(self, image);
    image->is_broken |= status != SITU_OK;
    return status == SITU_OK ? image_send(self, image) : status;
}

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
    loop_image *image = image_of(self, worker);
    size_t resident_count = image->residents.count;
    vm_ref object;
    SITU_TRY(constants_remember(self, round->loop, key));
    SITU_TRY(constants_add(self, image, key, &object));
    SITU_TRY(send_additions(self, image, resident_count));
    exchange_answer(worker, object);
    return vector_push(&device->answers, (vm_loop_answer){key, object}) ? SITU_OK
                                                                        : situ_fail_memory(self->error);
}

static situ_status answer_shape(const host_thread *self, remote *const *workers, size_t count, uint32_t key)
{
    java_class *class;
    layout *shape;
    SITU_TRY(questions_serve(self, workers, count, key));
    SITU_TRY(layout_class_numbered(self, key >> 16, &class));
    SITU_TRY(layout_of_class(self, class, &shape));
    for (size_t i = 0; image_stays_on_host(shape) && i < count; i++)
        workers[i]->control.order.words[0] |= VM_SHAPE_CANNOT_LEAVE;
    return SITU_OK;
}

static situ_status serve_question(const host_thread *self, remote *const *workers, size_t count)
{
    loop_round *round = round_of(self);
    uint32_t key = workers[0]->control.reply.words[0];
    const java_question *question = java_question_numbered(self->session->world, (uint16_t)key);
    round->patience_nanos = round->least_patience_nanos;
    if ((uint16_t)key == VM_ASK_SHAPE)
        return answer_shape(self, workers, count, key);
    if (constants_are_asked(self, key)) {
        for (size_t i = 0; i < count; i++)
            SITU_TRY(answer_with_object(self, workers[i], key));
        return SITU_OK;
    }
    bool initializes = question && question->kind == QUESTION_INITIALIZE;
    SITU_TRY(initializes ? constants_initialize(self, round->loop, question->class)
                         : questions_serve(self, workers, count, key));
    for (size_t i = 0; i < count; i++) {
        if (initializes)
            exchange_answer(workers[i], 1);
        if (image_lacks_field(image_of(self, workers[i])))
            return image_ask_for_restart(self, image_of(self, workers[i]));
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

static situ_status check_call(const host_thread *self, const java_method *method)
{
    loop_round *round = round_of(self);
    jdk_facts facts =
        method->owner->is_platform ? jdk_facts_of(method->owner->name, method->name) : (jdk_facts){0};
    if (!facts.is_repeatable)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it calls %s.%s, which %s",
                         class_name_of(method->owner).text, method->name,
                         facts.does_input_output ? "does input or output" : "needs the host");
    if (++round->host_call_count > FREE_HOST_CALLS + round->arrays.total_bytes / BYTES_PER_HOST_CALL)
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "it keeps calling %s, which takes a round trip to the host", method->name);
    return SITU_OK;
}

static situ_status read_arguments(const host_thread *self, remote *worker, const java_method *method,
                                  const uint32_t *words, jvalue *arguments)
{
    unpacker unpacking = changes_unpacker(self, image_of(self, worker), worker);
    situ_status status = SITU_OK;
    for (const char *kind = method->parameters; status == SITU_OK && *kind;
         words += java_kind_words(*kind++)) {
        if (*kind == JAVA_REFERENCE)
            status = unpack(&unpacking, *words, UNPACK_GRAPH, &arguments++->l);
        else
            arguments++->j =
                (jlong)bridge_bits(*kind, java_kind_words(*kind) == 2 ? exchange_wide(words) : *words);
    }
    unpacker_release(&unpacking);
    return status;
}

static situ_status let_close(const host_thread *self, jobject object)
{
    loop_arrays *arrays = &round_of(self)->arrays;
    uint32_t number;
    if (!arrays_find(self, arrays, object, &number) || !arrays->all.items[number].lease ||
        arrays->all.items[number].opened_at != round_of(self)->checkpoint_count)
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "it closes an array that an earlier iteration has used");
    arrays_remove(self, arrays, number);
    return SITU_OK;
}

static situ_status give_view(const host_thread *self, const remote *worker, jobject object, vm_ref copy)
{
    loop_round *round = round_of(self);
    loop_image *image = image_of(self, worker);
    uint32_t number;
    device_view whole;
    if (round->shares.count > 1)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it opens arrays");
    SITU_TRY(arrays_add(self, &round->arrays, object, &number));
    loop_array *array = &round->arrays.all.items[number];
    array->opened_at = round->checkpoint_count;
    round->opens_large_array = array_shape_of(array->resident)->size_bytes > round->most_opened_bytes;
    if (round->opens_large_array)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it opens an array that is worth a nest of its own");
    round->loop->forms |= views_forms(array);
    if (round->loop->forms != round->loop->compiled_forms)
        return image_ask_for_restart(self, image);
    SITU_TRY(views_describe(self, &round->arrays, number, worker->number / pool_of(self)->threads, &whole));
    vm_array_view view = views_for_worker(pool_of(self), &whole, worker->number);
    SITU_TRY(image_set_view(self, image, image_object_of(image, copy), number * (uint32_t)sizeof view));
    size_t unused_bytes =
        view.subscripts < VM_VIEW_RANK ? (VM_VIEW_RANK - view.subscripts) * sizeof *view.dimensions : 0;
    return remote_write(self, worker, VM_LOOP_VIEWS + number * sizeof view, &view,
                        sizeof view - unused_bytes);
}

/* An object outside the image may give its address to another. */
static bool is_constant(const loop_image *image, vm_ref object)
{
    const image_object *found = image_object_of(image, object);
    return !object ||
           (found && found->role != IMAGE_RESIDENT &&
            (found->role == IMAGE_STAND_IN || !found->shape->can_change || found->shape->form == CROSS_ENUM));
}

static void mark_if_lasting(const loop_image *image, remote *worker, const java_method *method,
                            const uint32_t *words)
{
    bool is_lasting = method->result != JAVA_REFERENCE ||
                      is_constant(image, worker->control.order.words[0]) ||
                      strcmp(method->name, "getEnumConstantsShared") == 0;
    for (const char *kind = method->parameters; *kind; words += java_kind_words(*kind++))
        is_lasting &= *kind != JAVA_REFERENCE || is_constant(image, *words);
    worker->control.order.question = is_lasting ? VM_LOOP_LASTING_ANSWER : 0;
}

static situ_status answer_with_result(const host_thread *self, remote *worker, jobject result)
{
    loop_image *image = image_of(self, worker);
    bool is_array = result && (*self->env)->IsInstanceOf(self->env, result, pool_of(self)->resident);
    size_t resident_count = image->residents.count + is_array;
    vm_ref copy;
    SITU_TRY(image_add(self, image, result, &copy));
    if (is_array)
        SITU_TRY(give_view(self, worker, result, copy));
    exchange_answer(worker, copy);
    return send_additions(self, image, resident_count);
}

static bool is_of_host(const java_method *method, const char *name)
{
    return java_is_platform_class(method->owner, "situ/device/Host") && strcmp(method->name, name) == 0;
}

/* The image has all fields of the JDK's objects, but of the program's only those that code names. */
static situ_status answer_field_offset(const host_thread *self, remote *worker, const jvalue *arguments)
{
    java_class *class;
    SITU_TRY(jvm_class_of(self->session->host, arguments[0].l, &class, self->error));
    return class->is_platform
               ? host_call_answer_field_offset(self, worker, arguments[0].l, arguments[1].l)
               : situ_fail(self->error, SITU_UNSUPPORTED, "it reaches a field of %s through a handle",
                           class_name_of(class).text);
}

static situ_status serve_host_call(const host_thread *self, remote *const *workers, size_t count)
{
    (void)count;
    remote *worker = workers[0];
    vm_reply reply = worker->control.reply;
    const java_question *asked = java_question_numbered(self->session->world, (uint16_t)reply.words[0]);
    if (!asked || asked->kind != QUESTION_HOST_CALL)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "a worker called the unknown host method %u",
                         reply.words[0]);
    const java_method *method = asked->method;
    round_of(self)->checkpoint_count += reply.words[0] & VM_LOOP_AFTER_CHECKPOINT ? 1 : 0;
    jvalue arguments[VM_REPLY_WORDS] = {0};
    jmethodID id;
    SITU_TRY(check_call(self, method));
    if (1 + method->parameter_words > EXCHANGE_SHORT_REPLY_WORDS)
        SITU_TRY(exchange_read_whole_reply(self, worker, &reply));
    SITU_TRY(read_arguments(self, worker, method, &reply.words[1], arguments));
    if (is_of_host(method, "fieldOffset"))
        return answer_field_offset(self, worker, arguments);
    SITU_TRY(jvm_method_id(self->env, method, &id, self->error));
    if (is_of_host(method, "close"))
        SITU_TRY(let_close(self, arguments->l));
    bool is_static = method->access & JAVA_STATIC;
    jvalue result = bridge_call(self->env, jvm_class_handle(method->owner), is_static ? NULL : arguments->l,
                                id, method->result, arguments + !is_static);
    SITU_TRY(host_thread_check(self));
    if (method->result == JAVA_REFERENCE)
        SITU_TRY(answer_with_result(self, worker, result.l));
    else
        exchange_answer(worker, bridge_bits(method->result, (uint64_t)result.j));
    mark_if_lasting(image_of(self, worker), worker, method, &reply.words[1]);
    return SITU_OK;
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
    round->patience_nanos += round->patience_nanos < MOST_PATIENCE_NANOS ? round->patience_nanos : 0;
    exchange_answer(workers[0], round->patience_nanos);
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
            round->needs_restart |= image_of(self, workers[i])->needs_restart;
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
                [VM_REPLY_HOST_CALL] = {serve_host_call, true},
                [VM_REPLY_PAUSE] = {serve_pause, true}},
    .handle_failure = handle_failure,
};
