/*
 * Joins a session to its recorder (report/recorder.h), which knows methods and code only by their addresses.
 */
#ifndef SITU_RUNTIME_CORE_REPORTING_H
#define SITU_RUNTIME_CORE_REPORTING_H

#include "runtime/core/session.h"

/* Before the devices are opened. Does nothing unless the options ask for a report or a trace. */
situ_status reporting_open(JNIEnv *env, situ_session *session, situ_error *error);

/* Needs a recorder. Gives it the line of the host's program that is now calling the method. */
void reporting_note_caller(const host_thread *self, const java_method *method);

/* Takes the session's lock, or goes without names if another thread keeps it. */
situ_status reporting_write(situ_session *session, situ_error *error);

#endif
