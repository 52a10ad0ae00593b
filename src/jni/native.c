/* The methods of situ.internal.Native, which documents them. */
#include "jni/entry.h"
#include "runtime/arrays/files/process_exit.h"
#include "runtime/calls/batch.h"
#include "runtime/calls/field.h"
#include "runtime/calls/field_cache.h"
#include "runtime/calls/graph.h"
#include "runtime/calls/kept.h"
#include "runtime/core/startup.h"
#include "runtime/core/summary.h"
#include "runtime/offload/verdict.h"
#include "runtime/requests/handlers.h"
#include "runtime/requests/monitors.h"

#define NATIVE(result, name, ...) NATIVE_METHOD(result, Native, name, __VA_ARGS__)

NATIVE(jlong, open, jobjectArray options)
{
    situ_error error;
    situ_session *session = NULL;
    entry_report(env, session_open(env, options, &all_request_handlers, &session, &error), &error);
    return (jlong)(intptr_t)session;
}

NATIVE(void, finish, jlong session)
{
    situ_error error;
    verdict blame = verdict_reach(entry_pointer(session));
    entry_report(env, summary_write(entry_pointer(session), blame.text, &error), &error);
}

NATIVE(void, noteExit, jint event)
{
    situ_error error;
    entry_report(env, process_exit_watch(&error), &error);
    process_exit_note((process_exit_event)event);
}

NATIVE(jint, deviceCount, jlong session)
{
    (void)env;
    return (jint)((const situ_session *)entry_pointer(session))->facts.count;
}

NATIVE(jlongArray, counters, jlong session)
{
    const situ_session *opened = entry_pointer(session);
    jlong values[COUNTER_COUNT];
    for (counter_kind kind = 0; kind < COUNTER_COUNT; kind++)
        values[kind] = (jlong)counter_get(&opened->counters, kind);
    jlongArray array = (*env)->NewLongArray(env, COUNTER_COUNT);
    if (array)
        (*env)->SetLongArrayRegion(env, array, 0, COUNTER_COUNT, values);
    return array;
}

NATIVE(jlong, launchNanos, jlong session)
{
    (void)env;
    return (jlong)((const situ_session *)entry_pointer(session))->launch_nanos;
}

static jint number_member(JNIEnv *env, jlong session, jclass type, jstring name, jstring descriptor)
{
    jint number = 0;
    const char *name_text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!name_text)
        return 0;
    const char *descriptor_text = (*env)->GetStringUTFChars(env, descriptor, NULL);
    if (descriptor_text) {
        IN_SESSION(entry_pointer(session), member_number(&self, type, name_text, descriptor_text, &number));
        (*env)->ReleaseStringUTFChars(env, descriptor, descriptor_text);
    }
    (*env)->ReleaseStringUTFChars(env, name, name_text);
    return number;
}

NATIVE(jint, member, jlong session, jclass type, jstring name, jstring descriptor)
{
    return number_member(env, session, type, name, descriptor);
}

NATIVE(jint, field, jlong session, jclass type, jstring name, jstring descriptor)
{
    return number_member(env, session, type, name, descriptor);
}

static call_request object_request(jint device, jint method, jobject receiver, jobjectArray arguments)
{
    return (call_request){.member = method, .device = device, .receiver = receiver, .arguments = arguments};
}

static call_request primitive_request(jint method, jlong receiver, jlong a, jlong b, jlong c, jlong d)
{
    return (call_request){.member = method,
                          .device = handle_device((uint64_t)receiver),
                          .handle = (uint64_t)receiver,
                          .bits = {(uint64_t)a, (uint64_t)b, (uint64_t)c, (uint64_t)d}};
}

static situ_status invoke_boxed(const host_thread *self, const call_request *request, jobject *out)
{
    call_result result;
    SITU_TRY(call_make(self, request, &result));
    return call_box_result(self, &result, out);
}

NATIVE(jobject, invoke, jlong session, jint device, jint method, jobject receiver, jobjectArray arguments)
{
    call_request request = object_request(device, method, receiver, arguments);
    jobject result = NULL;
    IN_SESSION(entry_pointer(session), invoke_boxed(&self, &request, &result));
    return result;
}

NATIVE(jlong, invokePrimitive, jlong session, jint method, jlong receiver, jlong a, jlong b, jlong c, jlong d)
{
    call_request request = primitive_request(method, receiver, a, b, c, d);
    call_result result = {0};
    IN_SESSION(entry_pointer(session), call_make(&self, &request, &result));
    return (jlong)result.bits;
}

NATIVE(jint, deviceFor, jlong session, jobjectArray arguments)
{
    jint device = -1;
    IN_SESSION(entry_pointer(session), arguments_device(&self, arguments, &device));
    return device;
}

static jvalue get_field(JNIEnv *env, jlong session, jint field, jlong handle)
{
    jvalue value = {.j = 0};
    IN_SESSION(entry_pointer(session), field_get(&self, field, (uint64_t)handle, &value));
    return value;
}

NATIVE(jlong, getPrimitive, jlong session, jint field, jlong handle)
{
    return get_field(env, session, field, handle).j;
}

NATIVE(jobject, getReference, jlong session, jint field, jlong handle)
{
    return get_field(env, session, field, handle).l;
}

NATIVE(void, setPrimitive, jlong session, jint field, jlong handle, jlong bits)
{
    IN_SESSION(entry_pointer(session), field_set(&self, field, (uint64_t)handle, (jvalue){.j = bits}));
}

NATIVE(void, setReference, jlong session, jint field, jlong handle, jobject value)
{
    IN_SESSION(entry_pointer(session), field_set(&self, field, (uint64_t)handle, (jvalue){.l = value}));
}

NATIVE(void, fence, jlong session)
{
    IN_SESSION(entry_pointer(session), field_cache_fence(&self));
}

NATIVE(void, awaitIdle, jlong session, jint device)
{
    IN_SESSION(entry_pointer(session), monitors_await_idle(&self, device));
}

NATIVE(jobject, copyOf, jlong session, jint device, jobject graph)
{
    jobject proxy = NULL;
    IN_SESSION(entry_pointer(session), graph_copy_to(&self, device, graph, &proxy));
    return proxy;
}

NATIVE(jobject, fetch, jlong session, jlong handle)
{
    jobject copy = NULL;
    IN_SESSION(entry_pointer(session), graph_fetch(&self, (uint64_t)handle, &copy));
    return copy;
}

NATIVE(jobject, fetchParts, jlong session, jlong handle, jobjectArray parts)
{
    jobject copy = NULL;
    IN_SESSION(entry_pointer(session), graph_fetch_parts(&self, (uint64_t)handle, parts, &copy));
    return copy;
}

NATIVE(jlong, pin, jlong session, jlong pointer, jlong handle)
{
    kept_objects *list = entry_pointer(pointer);
    IN_SESSION(entry_pointer(session), kept_add(&self, &list, (uint64_t)handle));
    return (jlong)(intptr_t)list;
}

NATIVE(void, unpin, jlong session, jlong list)
{
    IN_SESSION(entry_pointer(session), kept_free(entry_pointer(list)));
}

NATIVE(jlong, beginBatch, jlong session, jobject primitives, jobjectArray references)
{
    call_batch *batch = NULL;
    IN_SESSION(entry_pointer(session), batch_begin(&self, primitives, references, &batch));
    return (jlong)(intptr_t)batch;
}

NATIVE(jint, queue, jlong pointer, jint slot, jint device, jint method, jobject receiver,
       jobjectArray arguments, jboolean only_reads, jboolean follows_writer)
{
    call_batch *batch = entry_pointer(pointer);
    batch->writes_shared = follows_writer;
    call_request request = object_request(device, method, receiver, arguments);
    request.only_reads = only_reads;
    jint written = 0;
    IN_SESSION(batch->session, batch_queue(&self, batch, slot, &request, &written));
    return written;
}

NATIVE(void, queuePrimitive, jlong pointer, jint slot, jint method, jlong receiver, jlong a, jlong b, jlong c,
       jlong d)
{
    call_batch *batch = entry_pointer(pointer);
    call_request request = primitive_request(method, receiver, a, b, c, d);
    IN_SESSION(batch->session, batch_queue(&self, batch, slot, &request, &(jint){0}));
}

NATIVE(void, flush, jlong pointer)
{
    call_batch *batch = entry_pointer(pointer);
    IN_SESSION(batch->session, batch_flush(&self, batch));
}

NATIVE(void, endBatch, jlong pointer)
{
    call_batch *batch = entry_pointer(pointer);
    IN_SESSION(batch->session, (batch_end(&self, batch), SITU_OK));
}
