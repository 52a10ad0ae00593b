#include "objects/excursion.h"

situ_status excursion_begin(const actor *self, excursion *trip, jclass initialized)
{
    situ_session *session = self->session;
    JNIEnv *env = self->env;
    *trip = (excursion){.owner = env, .initialized = initialized};
    jobject thread = (*env)->CallStaticObjectMethod(env, session->java.thread, session->java.current_thread);
    SITU_TRY(actor_check(self));
    SITU_TRY(bridge_keep(env, thread, &trip->thread, self->error));
    actor_drop(self, thread);
    trip->next = session->excursions;
    session->excursions = trip;
    session_unlock(session);
    progress_end(session->progress);
    return SITU_OK;
}

void excursion_end(const actor *self, excursion *trip)
{
    progress_begin(self->session->progress);
    session_lock(self->session);
    excursion **link = &self->session->excursions;
    while (*link != trip)
        link = &(*link)->next;
    *link = trip->next;
    (*self->env)->DeleteGlobalRef(self->env, trip->thread);
}

situ_status excursion_waits_for_caller(const actor *self, const JNIEnv *owner, bool *out)
{
    const bridge *java = &self->session->java;
    const excursion *trip = self->session->excursions;
    while (trip && trip->owner != owner)
        trip = trip->next;
    *out = trip && (*self->env)
                       ->CallStaticBooleanMethod(self->env, java->deadlocks, java->waits_for_caller,
                                                 trip->thread, trip->initialized);
    return actor_check(self);
}
