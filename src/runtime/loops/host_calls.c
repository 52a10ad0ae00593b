/*
 * An iteration may be run again, so the host runs only methods that may be repeated, such as Path.resolve. It
 * also opens arrays, and closes those that were opened since the worker's last checkpoint. A worker
 * does not wait for most of those closings (vm/cpu/loop_protocol.h).
 */
#include "runtime/loops/host_calls.h"

#include "bytecode/classfile/members.h"
#include "runtime/loops/additions.h"
#include "runtime/loops/outcomes.h"
#include "runtime/requests/host_call.h"

/* A round trip costs about as much as moving so many bytes. */
enum { FREE_HOST_CALLS = 1000, BYTES_PER_HOST_CALL = 8 << 10 };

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
    unpacker unpacking = changes_unpacker(self, image_of(self, worker->number), worker);
    outcomes_offer_newest(self, &unpacking.source);
    situ_status status = SITU_OK;
    for (const char *kind = method->parameters; status == SITU_OK && *kind;
         words += java_kind_words(*kind++)) {
        if (*kind == JAVA_REFERENCE)
            status = unpack(&unpacking, *words, UNPACK_GRAPH, &arguments++->l);
        else
            arguments++->j =
                (jlong)bridge_bits(*kind, java_kind_words(*kind) == 2 ? exchange_wide(words) : *words);
    }
    outcomes_note_newest_used(self, &unpacking.source);
    unpacker_release(&unpacking);
    return status;
}

/* Opening and closing take locks that another thread may hold, while it waits for an array of this round. */
static situ_status check_no_wait(const host_thread *self, jobject closed)
{
    bool holds_array = false, has_threads;
    VECTOR_EACH (array, &round_of(self)->arrays.all)
        holds_array |= array->object && !(*self->env)->IsSameObject(self->env, array->object, closed);
    SITU_TRY(pool_has_other_threads(self, &has_threads));
    return holds_array && has_threads
               ? situ_fail(
                     self->error, SITU_UNSUPPORTED,
                     "it opens or closes one array while it uses another, and the program has other threads")
               : SITU_OK;
}

static situ_status let_open(const host_thread *self)
{
    return round_of(self)->shares.count > 1 ? situ_fail(self->error, SITU_UNSUPPORTED, "it opens arrays")
                                            : check_no_wait(self, NULL);
}

static situ_status let_close(const host_thread *self, jobject object)
{
    loop_arrays *arrays = &round_of(self)->arrays;
    uint32_t number;
    if (!arrays_find(self, arrays, object, &number) || !arrays->all.items[number].lease ||
        arrays->all.items[number].opened_at != round_of(self)->checkpoint_count)
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "it closes an array that an earlier iteration has used");
    SITU_TRY(check_no_wait(self, object));
    arrays_remove(self, arrays, number);
    return SITU_OK;
}

static situ_status close_array(const host_thread *self, uint32_t number)
{
    JNIEnv *env = self->env;
    loop_arrays *arrays = &round_of(self)->arrays;
    if (number >= arrays->all.count || !arrays->all.items[number].lease)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "a worker closed an array that it had not opened");
    jmethodID close = (*env)->GetMethodID(env, pool_of(self)->resident, "close", "()V");
    SITU_TRY(host_thread_check(self));
    jobject object = (*env)->NewLocalRef(env, arrays->all.items[number].object);
    arrays_remove(self, arrays, number);
    (*env)->CallVoidMethod(env, object, close);
    host_thread_drop(self, object);
    return host_thread_check(self);
}

/* No other thread can make these wait: check_no_wait held when they were opened. */
situ_status host_calls_close(const host_thread *self, uint32_t views)
{
    for (; views; views &= views - 1)
        SITU_TRY(close_array(self, (uint32_t)__builtin_ctz(views)));
    return SITU_OK;
}

static situ_status give_view(const host_thread *self, const remote *worker, vm_ref copy, uint32_t number)
{
    loop_round *round = round_of(self);
    loop_image *image = image_of(self, worker->number);
    device_view whole;
    loop_array *array = &round->arrays.all.items[number];
    array->opened_at = round->checkpoint_count;
    round->opens_large_array = array_shape_of(array->resident)->size_bytes > round->most_opened_bytes;
    if (round->opens_large_array)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it opens an array that is worth a nest of its own");
    round->loop->forms |= views_forms(array);
    if (round->loop->forms & ~round->loop->compiled_forms)
        return image_ask_for_restart(self, image);
    SITU_TRY(views_describe(self, &round->arrays, number, worker->number / pool_of(self)->threads, &whole));
    vm_array_view view = views_for_worker(pool_of(self), &whole, worker->number);
    SITU_TRY(image_set_view(self, image, image_object_of(image, copy), number * (uint32_t)sizeof view));
    size_t rank = view.subscripts < VM_VIEW_RANK ? view.subscripts : VM_VIEW_RANK;
    return remote_write(self, worker, VM_LOOP_VIEWS + number * sizeof view, &view,
                        offsetof(vm_array_view, dimensions) + rank * sizeof *view.dimensions);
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
    if (is_lasting)
        worker->control.order.question = VM_LOOP_LASTING_ANSWER;
}

static situ_status answer_with_result(const host_thread *self, remote *worker, jobject result)
{
    loop_image *image = image_of(self, worker->number);
    bool is_array = result && (*self->env)->IsInstanceOf(self->env, result, pool_of(self)->resident);
    size_t resident_count = image->residents.count + is_array;
    vm_ref copy;
    SITU_TRY(image_add(self, image, result, &copy));
    uint32_t view = VM_LOOP_CLOSABLE_VIEWS;
    if (is_array) {
        SITU_TRY(arrays_add(self, &round_of(self)->arrays, result, &view));
        SITU_TRY(give_view(self, worker, copy, view));
    }
    exchange_answer(worker, copy);
    if (view < VM_LOOP_CLOSABLE_VIEWS)
        worker->control.order.question = (uint16_t)(VM_LOOP_OPENED_ANSWER + view);
    return additions_send(self, image, resident_count);
}

static bool is_of_host(const java_method *method, const char *name)
{
    return java_is_platform_class(method->owner, "situ/device/Host") && strcmp(method->name, name) == 0;
}

/* What all resident arrays share only describes them. */
static bool opens_array(const java_method *method)
{
    return jdk_form_of(method->owner) == CROSS_RESIDENT &&
           !java_is_platform_class(method->owner, "situ/internal/array/ResidentArray");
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

situ_status host_calls_serve(const host_thread *self, remote *const *workers, size_t count)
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
    jvalue result;
    SITU_TRY(host_calls_close(self, reply.words[0] >> VM_LOOP_FIRST_CLOSED_BIT));
    SITU_TRY(check_call(self, method));
    if (1 + method->parameter_words > EXCHANGE_SHORT_REPLY_WORDS)
        SITU_TRY(exchange_read_whole_reply(self, worker, &reply));
    SITU_TRY(read_arguments(self, worker, method, &reply.words[1], arguments));
    if (is_of_host(method, "fieldOffset"))
        return answer_field_offset(self, worker, arguments);
    if (is_of_host(method, "close"))
        SITU_TRY(let_close(self, arguments->l));
    else if (opens_array(method))
        SITU_TRY(let_open(self));
    SITU_TRY(host_call_invoke(self, method, arguments, &result));
    if (method->result == JAVA_REFERENCE)
        SITU_TRY(answer_with_result(self, worker, result.l));
    else
        exchange_answer(worker, bridge_bits(method->result, (uint64_t)result.j));
    mark_if_lasting(image_of(self, worker->number), worker, method, &reply.words[1]);
    return SITU_OK;
}
