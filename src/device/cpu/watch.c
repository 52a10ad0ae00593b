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
    watched_step *launch, *tick;
    void *context;
    size_t count, running;
    pthread_mutex_t lock;
    pthread_cond_t ended;
} watched_job;

static void watch(watched_job *job)
{
    pthread_mutex_lock(&job->lock);
    while (job->running) {
        struct timespec deadline = clock_deadline(TICK_NANOS);
        if (pthread_cond_timedwait(&job->ended, &job->lock, &deadline) == 0)
            continue;
        for (size_t i = 0; i < job->count; i++)
            job->tick(job->context, i);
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
    job->launch(job->context, item);
    pthread_mutex_lock(&job->lock);
    if (--job->running == 0)
        pthread_cond_signal(&job->ended);
    pthread_mutex_unlock(&job->lock);
}

void watch_run(workers *pool, size_t count, watched_step *launch, watched_step *tick, void *context)
{
    watched_job job = {
        launch, tick, context, count, count, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    workers_run(pool, count + 1, take_item, &job);
    pthread_cond_destroy(&job.ended);
    pthread_mutex_destroy(&job.lock);
}
