/*
 * A general loop may run for hours in one launch. Meanwhile the watching thread tells the workers that time
 * has passed, so that they need no clock in their loops. It is the job's last item, so the workers run even
 * if the pool has no thread for it.
 */
#include "device/cpu/watch.h"

#include <pthread.h>

#include "base/clock.h"

enum { TICK_NANOS = 2000000 };

typedef struct {
    const watched_worker *launched;
    size_t count, running;
    bool faulted;
    pthread_mutex_t lock;
    pthread_cond_t ended;
} watched_job;

/* UBSan would look before the function for a mark that only instrumented code has. */
__attribute__((no_sanitize("function"))) static void launch_one(const void *context)
{
    ((const watched_worker *)context)->launch();
}

static void watch(watched_job *job)
{
    pthread_mutex_lock(&job->lock);
    while (job->running) {
        struct timespec deadline = clock_deadline(TICK_NANOS);
        if (pthread_cond_timedwait(&job->ended, &job->lock, &deadline) == 0)
            continue;
        for (size_t i = 0; i < job->count; i++)
            *job->launched[i].tick = 1;
    }
    pthread_mutex_unlock(&job->lock);
}

static void take_item(void *context, size_t item)
{
    watched_job *job = context;
    if (item == job->count) {
        watch(job);
        return;
    }
    bool completed = mappings_guard(launch_one, &job->launched[item]);
    pthread_mutex_lock(&job->lock);
    job->faulted |= !completed;
    if (--job->running == 0)
        pthread_cond_signal(&job->ended);
    pthread_mutex_unlock(&job->lock);
}

situ_status watch_launch(workers *pool, file_mappings *mappings, const watched_worker *launched, size_t count,
                         situ_error *error)
{
    watched_job job = {launched, count, count, false, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    workers_run(pool, count + 1, take_item, &job);
    pthread_cond_destroy(&job.ended);
    pthread_mutex_destroy(&job.lock);
    return job.faulted ? mappings_settle(mappings, true, error) : SITU_OK;
}
