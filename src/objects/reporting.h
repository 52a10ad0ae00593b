/* Joins a session to its recorder: gives it the calls, and the Java names of what it has recorded. */
#ifndef SITU_OBJECTS_REPORTING_H
#define SITU_OBJECTS_REPORTING_H

#include "objects/lane.h"

/* Before the devices are opened. Does nothing unless the options ask for a report or a trace. */
situ_status reporting_open(JNIEnv *env, situ_session *session, situ_error *error);

/* These two need a recorder. */
void reporting_single_call(const actor *self, const call_target *target, uint32_t device);
void reporting_batched_calls(const actor *self, const lane *queue);

/* Takes the session's lock, or goes without names if another thread keeps it. */
situ_status reporting_write(situ_session *session, situ_error *error);

#endif
