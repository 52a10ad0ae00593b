/* Joins a session to its recorder: gives it the calls, and the Java names of what it has recorded. */
#ifndef SITU_RUNTIME_CALLS_REPORTING_H
#define SITU_RUNTIME_CALLS_REPORTING_H

#include "runtime/calls/call_queue.h"

/* Before the devices are opened. Does nothing unless the options ask for a report or a trace. */
situ_status reporting_open(JNIEnv *env, situ_session *session, situ_error *error);

/* These two need a recorder. */
void reporting_single_call(const host_thread *self, const call_target *target, uint32_t device);
void reporting_batched_calls(const host_thread *self, const call_queue *queue);

/* Takes the session's lock, or goes without names if another thread keeps it. */
situ_status reporting_write(situ_session *session, situ_error *error);

#endif
