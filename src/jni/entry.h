/*
 * What every native method does on its way in and out. It takes the session's lock and makes the host_thread
 * that the runtime's functions take. Afterwards it gives the lock up, and turns a failed status into a Java
 * exception: the one that is pending, or else a SituException with the error's message.
 */
#ifndef SITU_JNI_ENTRY_H
#define SITU_JNI_ENTRY_H

#include <string.h>

#include "runtime/core/session.h"

/*
 * Declares and starts the definition of a static native method. The class is named from situ.internal down,
 * with _ for a dot: loop_LoopSite.
 */
#define NATIVE_METHOD(result, class, name, ...)                                                  \
    JNIEXPORT result JNICALL Java_situ_internal_##class##_##name(JNIEnv *, jclass, __VA_ARGS__); \
    JNIEXPORT result JNICALL Java_situ_internal_##class##_##name(                                \
        JNIEnv *env, __attribute__((unused)) jclass declarer, __VA_ARGS__)

/* Java holds pointers as longs. */
static inline void *entry_pointer(jlong pointer)
{
    return (void *)(intptr_t)pointer;
}

/* Unless the status is SITU_OK, leaves a Java exception pending. */
static inline void entry_report(JNIEnv *env, situ_status status, situ_error *error)
{
    if (status != SITU_OK)
        bridge_throw(env, bridge_take_failure(env, error), error);
}

static inline host_thread entry_enter(JNIEnv *env, situ_session *session, situ_error *error)
{
    progress_begin(session->progress);
    session_lock(session);
    return (host_thread){session, env, error};
}

static inline void entry_leave(const host_thread *self, situ_status status)
{
    session_unlock(self->session);
    progress_end(self->session->progress);
    entry_report(self->env, status, self->error);
}

/* Evaluates the call with the session locked and a host_thread named `self`, and throws if it fails. */
#define IN_SESSION(session, call)                                     \
    do {                                                              \
        situ_error error;                                             \
        const host_thread self = entry_enter(env, (session), &error); \
        entry_leave(&self, (call));                                   \
    } while (0)

/* These give NULL with an exception pending. */
static inline jlongArray entry_new_longs(JNIEnv *env, const void *values, size_t size_bytes)
{
    jsize count = (jsize)(size_bytes / sizeof(jlong));
    jlongArray longs = (*env)->NewLongArray(env, count);
    if (longs && count)
        (*env)->SetLongArrayRegion(env, longs, 0, count, values);
    return longs;
}

static inline jbyteArray entry_new_bytes(JNIEnv *env, const char *text)
{
    jbyteArray bytes = (*env)->NewByteArray(env, (jsize)strlen(text));
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)strlen(text), (const jbyte *)text);
    return bytes;
}

#endif
