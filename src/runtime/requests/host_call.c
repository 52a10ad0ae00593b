/*
 * Some methods cannot run on a device, because they need the operating system or the JVM. There the device
 * stops with the method's question and the words of its arguments. The host takes deep copies of the
 * arguments, calls the method without the session's lock, and answers with the result, of which the device
 * gets a deep copy. What the method writes in its arguments is not copied back. A method of the
 * application, and one that keeps_identity, shares the objects instead, as a static field would.
 */
#include "runtime/requests/host_call.h"

#include <string.h>

#include "bytecode/classfile/members.h"
#include "runtime/core/exchange.h"
#include "runtime/core/unlocked_call.h"
#include "runtime/marshal/lent_arrays.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/unpack.h"
#include "runtime/requests/monitors.h"
#include "runtime/sharing/loans.h"
#include "runtime/sharing/sharing.h"

static jdk_facts facts_of(const java_method *method)
{
    return method->owner->is_platform ? jdk_facts_of(method->owner->name, method->name)
                                      : (jdk_facts){.keeps_identity = true};
}

static situ_status read_arguments(const host_thread *self, remote *device, const java_method *method,
                                  const uint32_t *words, jvalue *arguments)
{
    unpack_mode mode = facts_of(method).keeps_identity ? UNPACK_SHARED : UNPACK_GRAPH;
    for (const char *kind = method->parameters; *kind; words += java_kind_words(*kind++), arguments++) {
        if (*kind == JAVA_REFERENCE)
            SITU_TRY(unpack_one(self, device, *words, mode, &arguments->l));
        else
            arguments->j =
                (jlong)bridge_bits(*kind, java_kind_words(*kind) == 2 ? exchange_wide(words) : *words);
    }
    return SITU_OK;
}

situ_status host_call_invoke(const host_thread *self, const java_method *method, const jvalue *arguments,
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
    return pack_and_place(self, device, facts_of(method).keeps_identity ? PACK_SHARED : PACK_GRAPH, result,
                          out);
}

static const java_field *instance_field_named(const java_class *class, const char *name)
{
    for (; class; class = class->super)
        for (uint32_t i = 0; i < class->field_count; i++)
            if (!(class->fields[i].access & JAVA_STATIC) && strcmp(class->fields[i].name, name) == 0)
                return &class->fields[i];
    return NULL;
}

/* For Host.fieldOffset, which Java cannot answer. */
situ_status host_call_answer_field_offset(const host_thread *self, remote *device, jclass type, jstring name)
{
    JNIEnv *env = self->env;
    java_class *class;
    SITU_TRY(jvm_class_of(self->session->host, type, &class, self->error));
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!text)
        return situ_fail_memory(self->error);
    const java_field *field = instance_field_named(class, text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    if (!field || jdk_extends_host_only(field->owner))
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "a device does not have that field of %s; use it on the host",
                         class_name_of(class).text);
    exchange_answer(device, field->offset);
    return SITU_OK;
}

/* The device was not free during the wait, so going on could give a timeout that HotSpot would not. */
static situ_status check_nobody_was_held_up(const host_thread *self, const remote *device)
{
    if (device->waiting_threads == 0)
        return SITU_OK;
    return situ_fail(self->error, SITU_UNSUPPORTED,
                     "this call waits while another thread needs the device, which runs one call at a time; "
                     "wait on the host");
}

/* Unless it only computes, the method may run code that looks at what the device has written. */
static situ_status pause_for(const host_thread *self, remote *device, const java_method *method)
{
    jdk_facts facts = facts_of(method);
    if (!facts.keeps_identity && facts.traits & (JDK_PURE | JDK_ONLY_COMPUTES))
        return SITU_OK;
    if (facts.waits || strchr(method->parameters, JAVA_REFERENCE))
        SITU_TRY(lent_arrays_share(self, device));
    SITU_TRY(sharing_pause(self, device));
    if (facts.waits)
        sharing_give_up_turn(self, device);
    return SITU_OK;
}

situ_status host_call_serve(const host_thread *self, remote *device, uint32_t question, const uint32_t *words)
{
    const java_question *asked = java_question_numbered(self->session->world, question);
    if (!asked || asked->kind != QUESTION_HOST_CALL || asked->method->parameter_words >= VM_REPLY_WORDS)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u called the unknown host method %u",
                         device->number, question);
    const java_method *method = asked->method;
    SITU_TRY(pause_for(self, device, method));
    if (method->owner->number == VM_CLASS_OBJECT)
        return monitors_notify(self, device, *words, strcmp(method->name, "notifyAll") == 0);
    jvalue arguments[VM_REPLY_WORDS] = {0}, result = {0};
    SITU_TRY(read_arguments(self, device, method, words, arguments));
    if (java_is_platform_class(method->owner, "situ/device/Host") && method->access & JAVA_NATIVE)
        return host_call_answer_field_offset(self, device, arguments[0].l, arguments[1].l);
    if (java_is_platform_class(method->owner, "situ/device/Lender")) {
        arguments[0].i = (jint)device->number;
        SITU_TRY(loans_note(self, device, words[1]));
    }
    unlocked_call unlocked;
    SITU_TRY(unlocked_call_begin(self, &unlocked, NULL));
    situ_status status = host_call_invoke(self, method, arguments, &result);
    unlocked_call_end(self, &unlocked);
    SITU_TRY(status);
    if (facts_of(method).waits)
        SITU_TRY(check_nobody_was_held_up(self, device));
    vm_ref copy = 0;
    if (method->result == JAVA_REFERENCE)
        SITU_TRY(place_result(self, device, method, result.l, &copy));
    exchange_answer(
        device, method->result == JAVA_REFERENCE ? copy : bridge_bits(method->result, (uint64_t)result.j));
    return SITU_OK;
}
