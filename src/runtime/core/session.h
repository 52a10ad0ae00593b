/*
 * A session holds the devices of one JVM, and all that the host knows of them. startup.h opens one.
 *
 * One lock guards all of it. A native method takes the lock on its way in (jni/entry.h), and from then on
 * passes a host_thread to what it calls. A thread gives the lock up only while devices run, while it waits
 * for a device, and while it runs Java code that may be the program's own. Meanwhile it keeps other threads
 * off its devices by owning them (remote.h).
 */
#ifndef SITU_RUNTIME_CORE_SESSION_H
#define SITU_RUNTIME_CORE_SESSION_H

#include <pthread.h>

#include "base/index.h"
#include "base/progress.h"
#include "base/table.h"
#include "bytecode/analysis/uses.h"
#include "bytecode/hotspot/jvm_host.h"
#include "cache/cache.h"
#include "report/recorder.h"
#include "runtime/core/bridge.h"
#include "runtime/core/options.h"
#include "runtime/engine/engine.h"

typedef struct remote remote;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t device_released;
    arena memory;
    session_options options;
    cache_options caching; /* for arrays and for fields */
    situ_counters counters;
    recorder *recorder; /* NULL unless a report or a trace was asked for */
    struct reporting *reporting;
    _Atomic uint64_t launch_nanos; /* measured, so unlike the counters it differs from run to run */
    progress *progress;            /* NULL unless a summary goes to a terminal */
    bridge java;
    jvm_host *host;
    java_world *world;
    device_set *devices;
    device_facts facts;
    unsigned reference_shift;
    loader *code;
    engine *engine;
    const struct request_handlers *handlers; /* exchange.h */
    remote **remotes;                        /* by number; NULL until first used */
    size_t started_count;
    table warnings; /* those that were printed */
    struct unlocked_call *unlocked_calls;
    struct waiter *waiters; /* remote.c */

    struct session_traffic { /* traffic.c, under a lock of its own */
        pthread_mutex_t lock;
        arena memory;
        table source_of_text;
        size_t kept_bytes;
        struct traffic_source *_Atomic sources;
        const void *_Atomic last_stream;
        _Atomic uint64_t cached_bytes;
    } traffic;

    /* The rest belongs to the layers above. Each part starts as zero, and only the module named uses it. */

    struct offloader *offloader; /* offload: NULL until a loop is offered */

    VECTOR(struct layout *) layouts; /* marshal/layout: by class number */
    item_index originals;            /* marshal/originals */

    struct {             /* marshal/singletons */
        jobject objects; /* a Numbering */
        VECTOR(bool) are_of_platform;
    } singletons;

    struct { /* sharing/sharing */
        use_library uses;
        remote *turn;
        size_t turn_holders;
    } sharing;

    struct {                         /* calls/member */
        VECTOR(struct member *) all; /* by their number, less one */
        table by_definition;         /* by java_method or java_field */
        table targets;               /* by member number and receiver's class */
    } members;
} situ_session;

/* A host thread inside a session. Objects that it is given are local references unless a comment says so. */
typedef struct {
    situ_session *session;
    JNIEnv *env;
    situ_error *error;
} host_thread;

static inline void session_lock(situ_session *session)
{
    pthread_mutex_lock(&session->lock);
}

static inline void session_unlock(situ_session *session)
{
    pthread_mutex_unlock(&session->lock);
}

static inline situ_status host_thread_check(const host_thread *self)
{
    return bridge_check(self->env, self->error);
}

/* Calls System.gc(). */
static inline situ_status host_thread_collect(const host_thread *self)
{
    (*self->env)->CallStaticVoidMethod(self->env, self->session->java.system, self->session->java.collect);
    return host_thread_check(self);
}

/* Drops a local reference. */
static inline void host_thread_drop(const host_thread *self, jobject object)
{
    (*self->env)->DeleteLocalRef(self->env, object);
}

/* Prints each distinct warning once, on standard error. */
void session_warn(situ_session *session, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
