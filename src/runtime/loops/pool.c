/*
 * Workers have a session of their own. So a loop's objects never meet the replicas and proxies of remote
 * calls, and its code can be compiled for what only workers do.
 */
#include "runtime/loops/pool.h"

#include <time.h>

#include "base/number.h"
#include "runtime/core/startup.h"

static const uint64_t most_heap_bytes = UINT64_C(16) << 30, most_region_bytes = UINT64_C(1) << 30;
enum { REGION_ALIGNMENT = 1 << 21, MOST_WORKERS = 2048, YIELDED_NANOS = 2000000 };

static situ_status find_java(const host_thread *self, worker_pool *pool)
{
    JNIEnv *env = self->env;
    SITU_TRY(bridge_find_class(env, "situ/internal/array/ResidentArray", &pool->resident, self->error));
    SITU_TRY(bridge_find_class(env, "situ/internal/array/ArrayLease", &pool->lease, self->error));
    SITU_TRY(bridge_find_class(env, "situ/internal/batch/OtherThreads", &pool->threads_class, self->error));
    const struct {
        jmethodID *id;
        const char *name, *descriptor;
    } methods[] = {{&pool->lease_new, "<init>", "([Lsitu/internal/array/ResidentArray;)V"},
                   {&pool->lease_pointers, "pointers", "()[J"},
                   {&pool->lease_begin, "lease", "([Z)V"},
                   {&pool->lease_close, "close", "()V"}};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        *methods[i].id = (*env)->GetMethodID(env, pool->lease, methods[i].name, methods[i].descriptor);
        SITU_TRY(host_thread_check(self));
    }
    pool->other_threads_exist = (*env)->GetStaticMethodID(env, pool->threads_class, "exist", "()Z");
    return host_thread_check(self);
}

situ_status pool_open(const host_thread *home, const request_handlers *handlers, worker_pool **out)
{
    situ_session *session = home->session;
    const device_facts *facts = &session->facts;
    worker_pool *pool = ARENA_NEW(&session->memory, worker_pool, 1);
    if (!pool)
        return situ_fail_memory(home->error);
    pool->home = session;
    pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->threads = (uint32_t)number_lesser(number_lesser(facts->threads, DEVICE_MOST_WORKERS),
                                            MOST_WORKERS / facts->count + 1);
    pool->heap_bytes = number_lesser(facts->memory_bytes, most_heap_bytes) & -(uint64_t)REGION_ALIGNMENT;
    pool->region_bytes = number_lesser(pool->heap_bytes / 2, most_region_bytes) & -(uint64_t)REGION_ALIGNMENT;
    pool->devices = ARENA_NEW(&session->memory, pool_device, facts->count);
    pool->workers = ARENA_NEW(&session->memory, pool_worker, (size_t)facts->count * pool->threads);
    if (!pool->devices || !pool->workers)
        return situ_fail_memory(home->error);
    SITU_TRY(find_java(home, pool));
    for (uint32_t i = 0; i < facts->count; i++)
        pool->devices[i].image =
            (loop_image){i * pool->threads, pool_region(pool, VM_REGION_BASE),
                         pool_region(pool, VM_REGION_STATE), .resident_class = pool->resident};
    device_set *workers;
    SITU_TRY(device_open_workers(session->devices, pool->threads, pool_region(pool, VM_REGION_COUNT),
                                 &workers, home->error));
    SITU_TRY(session_open_workers(home, workers, handlers, &pool->session));
    pool->recollections = facts->is_remote ? code_cache_open(CODE_CACHE_DEFAULT_BYTES) : NULL;
    *out = pool;
    return SITU_OK;
}

static bool serves_device(const host_thread *home)
{
    bool serves = false;
    session_lock(home->session);
    for (uint32_t i = 0; i < home->session->facts.count; i++)
        serves |= home->session->remotes[i] && home->session->remotes[i]->owner == home->env;
    session_unlock(home->session);
    return serves;
}

static void lock(worker_pool *pool, const JNIEnv *env)
{
    pthread_mutex_lock(&pool->lock);
    pool->owner = env;
    session_lock(&pool->session);
}

situ_status pool_enter(worker_pool *pool, const host_thread *home, host_thread *out)
{
    if (pool->owner == home->env || serves_device(home))
        return situ_fail(home->error, SITU_UNSUPPORTED, "a device is waiting for the code that it is in");
    lock(pool, home->env);
    *out = (host_thread){&pool->session, home->env, home->error};
    return SITU_OK;
}

void pool_leave(const host_thread *self)
{
    worker_pool *pool = pool_of(self);
    session_unlock(&pool->session);
    pool->owner = NULL;
    pthread_mutex_unlock(&pool->lock);
}

void pool_yield(const host_thread *self)
{
    pool_leave(self);
    nanosleep(&(struct timespec){.tv_nsec = YIELDED_NANOS}, NULL);
    lock(pool_of(self), self->env);
}

situ_status pool_has_other_threads(const host_thread *self, bool *out)
{
    const worker_pool *pool = pool_of(self);
    *out = (*self->env)->CallStaticBooleanMethod(self->env, pool->threads_class, pool->other_threads_exist);
    return host_thread_check(self);
}

static situ_status find_symbols(const host_thread *self, uint32_t number)
{
    worker_pool *pool = pool_of(self);
    pool_worker *worker = &pool->workers[number];
    uint32_t device = number / pool->threads;
    if (number % pool->threads == 0 && !pool->devices[device].memory)
        SITU_TRY(device_symbol(pool->home->devices, device, "vm_memory", &pool->devices[device].memory,
                               self->error));
    if (worker->memory && worker->order_function)
        return SITU_OK;
    SITU_TRY(
        device_symbol(pool->session.devices, number, "vm_loop_order", &worker->order_function, self->error));
    return device_symbol(pool->session.devices, number, "vm_memory", &worker->memory, self->error);
}

situ_status pool_load(const host_thread *self, const uint32_t *workers, size_t count)
{
    loader *code = self->session->code;
    SITU_TRY(code->operations->start(code, workers, count, self->error));
    for (size_t i = 0; i < count; i++)
        SITU_TRY(find_symbols(self, workers[i]));
    return SITU_OK;
}

situ_status pool_start(const host_thread *self, const uint32_t *workers, size_t count)
{
    remote **started = (remote **)calloc(count, sizeof(remote *));
    situ_status status = started ? SITU_OK : situ_fail_memory(self->error);
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        status = remote_numbered(self, workers[i], &started[i]);
    if (status == SITU_OK)
        status = exchange_start(self, started, count);
    free((void *)started);
    return status;
}
