/* Opens a session: its options, its recorder, its devices and the engine for them. */
#ifndef SITU_RUNTIME_CORE_STARTUP_H
#define SITU_RUNTIME_CORE_STARTUP_H

#include "runtime/core/exchange.h"

/*
 * Each option is "key=value". The handlers come from a layer above (requests/handlers.h). Nothing closes a
 * session, since any thread may hold a proxy for as long as the JVM lasts.
 */
situ_status session_open(JNIEnv *env, jobjectArray options, const request_handlers *handlers,
                         situ_session **out, situ_error *error);

/* A second session, with classes and code of its own, for the workers of the first. It takes the set. */
situ_status session_open_workers(const host_thread *home, device_set *workers,
                                 const request_handlers *handlers, situ_session *out);

#endif
