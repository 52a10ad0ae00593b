/*
 * A job is a count of items and a counter. Whoever works on it takes the next item by an atomic increment,
 * until none is left, so uneven items balance out. The caller lists the job for the pool's threads and then
 * works on it too, so it gets done even if they are all busy, or none could be started.
 *
 * The job lives on the caller's stack. So the caller takes it off the list, after which no new helper can
 * find it, and returns only when the last helper has left.
 */
#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct job {
    struct job *next;
    worker_task *task;
    void *context;
    size_t count;
    _Atomic size_t taken;
    unsigned helpers; /* threads of the pool that work on it */
} job;

struct workers {
    pthread_mutex_t lock;
    pthread_cond_t job_added;
    pthread_cond_t helper_left;
    job *jobs;
    bool closing;
    unsigned wanted;
    unsigned started;
    pthread_t threads[];
};

unsigned workers_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

workers *workers_create(unsigned threads)
{
    unsigned wanted = (threads ? threads : workers_core_count()) - 1;
    workers *pool = calloc(1, sizeof *pool + (wanted * sizeof(pthread_t)));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_added, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pool->wanted = wanted;
    return pool;
}

void workers_destroy(workers *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->job_added);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->job_added);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void take_items(job *work)
{
    for (size_t item = work->taken++; item < work->count; item = work->taken++)
        work->task(work->context, item);
}

static void unlist(workers *pool, const job *work)
{
    job **link = &pool->jobs;
    while (*link && *link != work)
        link = &(*link)->next;
    if (*link)
        *link = work->next;
}

static void *serve(void *argument)
{
    workers *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        job *work = pool->jobs;
        if (!work) {
            pthread_cond_wait(&pool->job_added, &pool->lock);
            continue;
        }
        work->helpers++;
        pthread_mutex_unlock(&pool->lock);
        take_items(work);
        pthread_mutex_lock(&pool->lock);
        unlist(pool, work);
        if (--work->helpers == 0)
            pthread_cond_broadcast(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* If the system gives no more threads, those that there are do the work. */
static void start_threads(workers *pool, size_t useful)
{
    while (pool->started < pool->wanted && pool->started < useful &&
           pthread_create(&pool->threads[pool->started], NULL, serve, pool) == 0)
        pool->started++;
}

void workers_run(workers *pool, size_t count, worker_task *task, void *context)
{
    job work = {.task = task, .context = context, .count = count};
    if (count <= 1 || pool->wanted == 0) {
        take_items(&work);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    start_threads(pool, count - 1);
    work.next = pool->jobs;
    pool->jobs = &work;
    pthread_cond_broadcast(&pool->job_added);
    pthread_mutex_unlock(&pool->lock);

    take_items(&work);

    pthread_mutex_lock(&pool->lock);
    unlist(pool, &work);
    while (work.helpers > 0)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct {
    fallible_task *task;
    void *context;
    pthread_mutex_t lock;
    _Atomic size_t first_failure;
    situ_error *error;
} fallible_job;

static void try_item(void *context, size_t item)
{
    fallible_job *work = context;
    situ_error error;
    if (item > work->first_failure || work->task(work->context, item, &error) == SITU_OK)
        return;
    pthread_mutex_lock(&work->lock);
    if (item < work->first_failure) {
        work->first_failure = item;
        *work->error = error;
    }
    pthread_mutex_unlock(&work->lock);
}

situ_status workers_try(workers *pool, size_t count, fallible_task *task, void *context, situ_error *error)
{
    fallible_job work = {task, context, PTHREAD_MUTEX_INITIALIZER, count, error};
    workers_run(pool, count, try_item, &work);
    pthread_mutex_destroy(&work.lock);
    return work.first_failure < count ? error->status : SITU_OK;
}

bool workers_start_background(void *(*body)(void *unused))
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool has_started = pthread_create(&thread, NULL, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (has_started)
        pthread_detach(thread);
    return has_started;
}
