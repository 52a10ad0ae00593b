/*
 * An unlocked call runs the program's own Java code for a device that waits: a static initialiser, or a
 * method such as println. That code may block, so the thread gives up the session's lock, but it still owns
 * its devices.
 */
#ifndef SITU_RUNTIME_CORE_UNLOCKED_CALL_H
#define SITU_RUNTIME_CORE_UNLOCKED_CALL_H

#include "runtime/core/session.h"

typedef struct unlocked_call {
    struct unlocked_call *next;
    const JNIEnv *owner;
    jobject thread;     /* global */
    jclass initialized; /* the class that it went to initialise, or NULL */
} unlocked_call;

/* The first gives up the lock if it succeeds, and the second takes it again. */
situ_status unlocked_call_begin(const host_thread *self, unlocked_call *call, jclass initialized);
void unlocked_call_end(const host_thread *self, unlocked_call *call);

/* The innermost of the thread with that environment, or NULL. */
const unlocked_call *unlocked_call_of(const situ_session *session, const JNIEnv *owner);

/* Whether the thread with that environment is on an unlocked call that waits for the calling thread. */
situ_status unlocked_call_waits_for_caller(const host_thread *self, const JNIEnv *owner, bool *out);

#endif
