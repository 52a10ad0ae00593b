/*
 * The session lists the unlocked calls that are under way, so that a deadlock can be told from a long wait.
 * For example, thread A holds a Java monitor and waits for device 0. Thread B owns device 0, and runs a
 * static initialiser for it that needs the same monitor. Neither can go on. A finds B's call in the list,
 * asks the JVM what B is blocked on, and fails with an error if that is A itself. The same goes for a class
 * that B went to initialise and that A is initialising.
 *
 * Each record lives on its thread's stack. The newest comes first, so a search finds a thread's innermost
 * call.
 */
#include "runtime/core/unlocked_call.h"

situ_status unlocked_call_begin(const host_thread *self, unlocked_call *call, jclass initialized)
{
    situ_session *session = self->session;
    JNIEnv *env = self->env;
    *call = (unlocked_call){.owner = env, .initialized = initialized};
    jobject thread = (*env)->CallStaticObjectMethod(env, session->java.thread, session->java.current_thread);
    SITU_TRY(host_thread_check(self));
    SITU_TRY(bridge_keep(env, thread, &call->thread, self->error));
    host_thread_drop(self, thread);
    call->next = session->unlocked_calls;
    session->unlocked_calls = call;
    if (session->waiters) /* Some wait only for this thread's devices to stop. */
        pthread_cond_broadcast(&session->device_released);
    session_unlock(session);
    progress_end(session->progress);
    return SITU_OK;
}

void unlocked_call_end(const host_thread *self, unlocked_call *call)
{
    progress_begin(self->session->progress);
    session_lock(self->session);
    unlocked_call **link = &self->session->unlocked_calls;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    (*self->env)->DeleteGlobalRef(self->env, call->thread);
}

const unlocked_call *unlocked_call_of(const situ_session *session, const JNIEnv *owner)
{
    const unlocked_call *call = session->unlocked_calls;
    while (call && call->owner != owner)
        call = call->next;
    return call;
}

situ_status unlocked_call_waits_for_caller(const host_thread *self, const JNIEnv *owner, bool *out)
{
    const bridge *java = &self->session->java;
    const unlocked_call *call = unlocked_call_of(self->session, owner);
    *out = call && (*self->env)
                       ->CallStaticBooleanMethod(self->env, java->deadlocks, java->waits_for_caller,
                                                 call->thread, call->initialized);
    return host_thread_check(self);
}
