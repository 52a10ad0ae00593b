/* The workers of a session's cpus or nodes. One loop has them at a time. */
#ifndef SITU_RUNTIME_LOOPS_POOL_H
#define SITU_RUNTIME_LOOPS_POOL_H

#include "compiler/ir/code_cache.h"
#include "runtime/core/exchange.h"
#include "runtime/loops/image.h"
#include "vm/cpu/loop_protocol.h"

typedef struct {
    uint64_t memory; /* the address of its memory in its process; 0 until it is started */
    uint64_t order_function;
    size_t told_fact_count;
} pool_worker;

typedef VECTOR(vm_loop_lesson) lesson_list;

/* A cpu or a node. */
typedef struct {
    uint64_t memory; /* the same for its own JVM, to which the addresses of rows refer */
    loop_image image;
} pool_device;

typedef struct {
    situ_session session; /* the workers' own; it comes first, so that a host_thread leads to the pool */
    situ_session *home;
    uint32_t threads; /* of each device */
    uint64_t heap_bytes, region_bytes;
    pool_device *devices;
    pool_worker *workers;
    uint32_t entry_count;
    VECTOR(uint32_t) keys; /* of all questions for objects that any loop has asked */
    lesson_list facts;     /* lessons.h */
    table fact_by_key;
    code_cache *recollections; /* NULL on this machine, where a question costs little */

    jclass resident, lease, threads_class;
    jmethodID lease_new, lease_pointers, lease_begin, lease_close, other_threads_exist;

    pthread_mutex_t lock;
    const JNIEnv *_Atomic owner;
    struct loop_round *round; /* that is under way */
} worker_pool;

/* It needs the home session's lock. The pool lasts as long as the process. */
situ_status pool_open(const host_thread *home, const request_handlers *handlers, worker_pool **out);

/* Waits for the pool, and gives this thread as a user of the workers' session, with that one's lock. */
situ_status pool_enter(worker_pool *pool, const host_thread *home, host_thread *out);
void pool_leave(const host_thread *self);

/* Lets other threads have the pool, the arrays and the devices for a moment. */
void pool_yield(const host_thread *self);

/* Of the program's, which might be waiting for this one. */
situ_status pool_has_other_threads(const host_thread *self, bool *out);

/* For workers that have not run yet. The first may be in a batch (device/batch.h), which must finish after
 * the second. */
situ_status pool_load(const host_thread *self, const uint32_t *workers, size_t count);
situ_status pool_start(const host_thread *self, const uint32_t *workers, size_t count);

static inline worker_pool *pool_of(const host_thread *self)
{
    return (worker_pool *)self->session;
}

static inline host_thread pool_home_thread(const host_thread *self)
{
    return (host_thread){pool_of(self)->home, self->env, self->error};
}

static inline uint64_t pool_region(const worker_pool *pool, vm_region region)
{
    return pool->heap_bytes + region * pool->region_bytes;
}

#endif
