/*
 * Some methods cannot run on a device, because they need the operating system or the JVM. There the device
 * stops with the method's question and the words of its arguments. The host takes deep copies of the
 * arguments, calls the method without the session's lock, and answers with the result, of which the device
 * gets a deep copy. What the method writes in its arguments is not copied back.
 */
#include "runtime/requests/host_call.h"

#include <string.h>

#include "runtime/core/exchange.h"
#include "runtime/core/unlocked_call.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/unpack.h"

static situ_status read_arguments(const host_thread *self, remote *device, const java_method *method,
                                  const uint32_t *words, jvalue *arguments)
{
    for (const char *kind = method->parameters; *kind; words += java_kind_words(*kind++), arguments++) {
        if (*kind == JAVA_REFERENCE)
            SITU_TRY(unpack_one(self, device, *words, UNPACK_GRAPH, &arguments->l));
        else
            arguments->j =
                (jlong)bridge_bits(*kind, java_kind_words(*kind) == 2 ? exchange_wide(words) : *words);
    }
    return SITU_OK;
}

/* Runs without the lock. */
static situ_status call(const host_thread *self, const java_method *method, const jvalue *arguments,
                        jvalue *result)
{
    jmethodID id;
    SITU_TRY(jvm_method_id(self->env, method, &id, self->error));
    bool is_static = method->access & JAVA_STATIC;
    if (!is_static && !arguments->l)
        return bridge_throw_null_receiver(self->env, method, self->error);
    *result = bridge_call(self->env, jvm_class_handle(method->owner), is_static ? NULL : arguments->l, id,
                          method->result, arguments + !is_static);
    return host_thread_check(self);
}

/* An interned string is the one that the device's literals are. */
static situ_status place_result(const host_thread *self, remote *device, const java_method *method,
                                jobject result, vm_ref *out)
{
    if (strcmp(method->name, "intern") == 0)
        return pack_constant(self, device, result, out);
    return pack_and_place(self, device, PACK_GRAPH, result, out);
}

situ_status host_call_serve(const host_thread *self, remote *device, uint32_t question, const uint32_t *words)
{
    const java_question *asked = java_question_numbered(self->session->world, question);
    if (!asked || asked->kind != QUESTION_HOST_CALL || asked->method->parameter_words >= VM_REPLY_WORDS)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u called the unknown host method %u",
                         device->number, question);
    const java_method *method = asked->method;
    jvalue arguments[VM_REPLY_WORDS] = {0}, result = {0};
    SITU_TRY(read_arguments(self, device, method, words, arguments));
    unlocked_call unlocked;
    SITU_TRY(unlocked_call_begin(self, &unlocked, NULL));
    situ_status status = call(self, method, arguments, &result);
    unlocked_call_end(self, &unlocked);
    SITU_TRY(status);
    vm_ref copy = 0;
    if (method->result == JAVA_REFERENCE)
        SITU_TRY(place_result(self, device, method, result.l, &copy));
    exchange_answer(
        device, method->result == JAVA_REFERENCE ? copy : bridge_bits(method->result, (uint64_t)result.j));
    return SITU_OK;
}
