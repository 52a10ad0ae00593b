/*
 * Only threads of the host can wait, and they wait on the host's form of an object, such as its proxy. So
 * notify is a call on the host, which situ.internal.Monitors carries out.
 *
 * A device keeps no record of monitors, so that `synchronized` costs nothing. Its backtrace tells instead
 * whether the call can be holding one.
 */
#include "runtime/requests/monitors.h"

#include "bytecode/classfile/bytecode.h"
#include "runtime/core/exchange.h"
#include "runtime/core/unlocked_call.h"
#include "runtime/marshal/backtrace.h"
#include "runtime/marshal/unpack.h"

static bool has_synchronized_block(const java_method *method)
{
    for (uint32_t offset = 0; offset < method->code_bytes; offset = java_decode(method, offset).next)
        if (method->code[offset] == BC_MONITORENTER)
            return true;
    return false;
}

/* A synchronized block lies in a handler of all exceptions, which leaves the monitor. */
static bool may_hold_monitor(java_frame frame)
{
    const java_method *method = frame.method;
    for (uint32_t i = 0; i < method->handler_count; i++) {
        const java_handler *handler = &method->handlers[i];
        if (!handler->class_index && handler->start <= frame.offset && frame.offset < handler->end &&
            has_synchronized_block(method))
            return true;
    }
    return method->access & JAVA_SYNCHRONIZED;
}

static situ_status may_be_synchronized(const host_thread *self, remote *device, bool *out)
{
    backtrace trace;
    java_frames frames = {0};
    SITU_TRY(backtrace_take(self, device, &trace));
    situ_status status = backtrace_frames(self, device, trace.words, trace.count, &frames);
    *out = trace.count == VM_MAX_TRACE_FRAMES;
    VECTOR_EACH (frame, &frames)
        *out |= may_hold_monitor(*frame);
    vector_release(&frames);
    return status;
}

/* Runs without the lock. */
static situ_status wake(const host_thread *self, const jvalue *arguments)
{
    JNIEnv *env = self->env;
    jclass class = (*env)->FindClass(env, "situ/internal/Monitors");
    jmethodID id = class ? (*env)->GetStaticMethodID(env, class, "wake", "(Ljava/lang/Object;ZIZ)V") : NULL;
    if (id)
        (*env)->CallStaticVoidMethodA(env, class, id, arguments);
    return host_thread_check(self);
}

situ_status monitors_notify(const host_thread *self, remote *device, vm_ref object, bool wakes_all)
{
    jobject monitor;
    bool is_synchronized;
    SITU_TRY(may_be_synchronized(self, device, &is_synchronized));
    SITU_TRY(unpack_one(self, device, object, UNPACK_VALUES, &monitor));
    const jvalue arguments[] = {
        {.l = monitor}, {.z = wakes_all}, {.i = (jint)device->number}, {.z = is_synchronized}};
    unlocked_call unlocked;
    SITU_TRY(unlocked_call_begin(self, &unlocked, NULL));
    situ_status status = wake(self, arguments);
    unlocked_call_end(self, &unlocked);
    SITU_TRY(status);
    exchange_answer(device, 0);
    return SITU_OK;
}

situ_status monitors_await_idle(const host_thread *self, int64_t number)
{
    remote *device;
    SITU_TRY(remote_numbered(self, number, &device));
    while (device->owner)
        pthread_cond_wait(&self->session->device_released, &self->session->lock);
    return SITU_OK;
}
