/*
 * A conflict is a variable that both sides have changed since they last agreed, which takes two threads. One
 * of the writes may have depended on the old value, as n++ does, so neither can be preferred in silence. The
 * host keeps its value, and the call fails.
 */
#ifndef SITU_RUNTIME_SHARING_CONFLICT_H
#define SITU_RUNTIME_SHARING_CONFLICT_H

#include "runtime/core/remote.h"

/* Equal numbers may be two increments of which one would be lost. */
static inline bool conflict_is_harmless_if_equal(java_kind kind)
{
    return kind == JAVA_BOOLEAN;
}

/* The same for two references, which may be boxes of such numbers. */
static inline bool conflict_is_harmless(const host_thread *self, jobject first, jobject second)
{
    JNIEnv *env = self->env;
    bool is_harmless = (*env)->IsSameObject(env, first, second);
    for (const char *kind = "BCSIJ"; first && *kind; kind++)
        is_harmless &= !(*env)->IsInstanceOf(env, first, self->session->java.boxes[(int)*kind].class);
    return is_harmless;
}

static inline situ_status conflict_fail(const host_thread *self, const remote *device, const char *what)
{
    return situ_fail(self->error, SITU_UNSUPPORTED,
                     "another thread or device wrote %s while a call on device %u wrote it too; make such "
                     "calls under the lock that the other writer takes, or keep the data in a remote object",
                     what, device->number);
}

#endif
