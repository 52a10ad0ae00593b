/*
 * A device records its stack as a backtrace: one word for each frame, innermost first. Only the engine knows
 * what a word means, and with inlining one word may stand for several Java frames. This file has the engine
 * expand them, drops the frames that HotSpot would not show, and puts the calling thread's own frames after
 * them, so that a stack trace reads as if the call had never left the host.
 */
#include "runtime/marshal/backtrace.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/core/exchange.h"
#include "runtime/marshal/layout.h"

enum { LOCAL_REFERENCES = 8 };

situ_status backtrace_take(const host_thread *self, remote *device, backtrace *out)
{
    out->count = 0;
    exchange_order(device, VM_ORDER_TRACE, 0, NULL, 0);
    SITU_TRY(exchange_run(self, &device, 1));
    uint32_t count = device->control.reply.words[0];
    if (count > VM_MAX_TRACE_FRAMES)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u gave a backtrace of %u frames",
                         device->number, count);
    SITU_TRY(remote_read(self, device, VM_EXCHANGE_AREA, out->words, count * sizeof *out->words));
    out->count = count;
    return SITU_OK;
}

situ_status backtrace_frames(const host_thread *self, const remote *device, const uint64_t *words,
                             size_t count, java_frames *frames)
{
    engine *code = self->session->engine;
    for (size_t i = 0; i < count; i++)
        SITU_TRY(code->operations->frames(code, device->number, words[i], frames, self->error));
    return SITU_OK;
}

static bool makes_exception(const java_method *method, const java_class *thrown)
{
    if (strcmp(method->name, "fillInStackTrace") == 0)
        return true;
    return thrown && strcmp(method->name, "<init>") == 0 && java_is_subtype(thrown, method->owner);
}

static void keep_visible(java_frames *frames, const java_class *thrown)
{
    size_t kept = 0;
    VECTOR_EACH (frame, frames) {
        bool is_left_out = frame->method->owner->is_hidden ||
                           text_starts_with(frame->method->owner->name, "situ/device/") ||
                           (kept == 0 && makes_exception(frame->method, thrown));
        if (!is_left_out && kept < VM_MAX_TRACE_FRAMES)
            frames->items[kept++] = *frame;
    }
    frames->count = kept;
}

static jobject new_element(const host_thread *self, java_frame frame)
{
    JNIEnv *env = self->env;
    const bridge *java = &self->session->java;
    const java_class *owner = frame.method->owner;
    jstring class = (*env)->NewStringUTF(env, class_name_of(owner).text);
    jstring method = class ? (*env)->NewStringUTF(env, frame.method->name) : NULL;
    jstring file = method && owner->source_file ? (*env)->NewStringUTF(env, owner->source_file) : NULL;
    if ((*env)->ExceptionCheck(env))
        return NULL;
    return (*env)->NewObject(env, java->frame, java->frame_new, class, method, file,
                             (jint)java_method_line(frame.method, frame.offset));
}

static situ_status new_elements(const host_thread *self, const java_frames *frames, jobject *out)
{
    JNIEnv *env = self->env;
    const bridge *java = &self->session->java;
    jobjectArray elements = (*env)->NewObjectArray(env, (jsize)frames->count, java->frame, NULL);
    for (size_t i = 0; i < frames->count; i++) {
        if ((*env)->ExceptionCheck(env) || (*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK)
            break;
        jobject element = new_element(self, frames->items[i]);
        if (element)
            (*env)->SetObjectArrayElement(env, elements, (jsize)i, element);
        (*env)->PopLocalFrame(env, NULL);
    }
    SITU_TRY(host_thread_check(self));
    *out = (*env)->CallStaticObjectMethod(env, java->device_results, java->trace, elements);
    host_thread_drop(self, elements);
    return host_thread_check(self);
}

situ_status backtrace_elements(const host_thread *self, const remote *device, const uint64_t *words,
                               size_t count, const java_class *thrown, jobject *out)
{
    java_frames frames = {0};
    situ_status status = backtrace_frames(self, device, words, count, &frames);
    keep_visible(&frames, thrown);
    if (status == SITU_OK)
        status = new_elements(self, &frames, out);
    vector_release(&frames);
    return status;
}

frame_name frame_name_of(java_frame frame)
{
    frame_name name;
    const java_class *owner = frame.method->owner;
    int32_t line = java_method_line(frame.method, frame.offset);
    snprintf(name.text, sizeof name.text, line < 0 ? "%s.%s(%s)" : "%s.%s(%s:%d)", class_name_of(owner).text,
             frame.method->name, owner->source_file ? owner->source_file : "Unknown Source", line);
    return name;
}

situ_status backtrace_place(const host_thread *self, const remote *device, const backtrace *trace,
                            frame_name *out)
{
    java_frames frames = {0};
    situ_status status = backtrace_frames(self, device, trace->words, trace->count, &frames);
    keep_visible(&frames, NULL);
    size_t chosen = 0;
    while (chosen < frames.count && frames.items[chosen].method->owner->is_platform)
        chosen++;
    *out = frames.count ? frame_name_of(frames.items[chosen % frames.count]) : (frame_name){""};
    vector_release(&frames);
    return status;
}
