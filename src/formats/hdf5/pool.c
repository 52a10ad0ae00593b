/*
 * A child serves one thread at a time. The first starts with the first request. Another starts only when
 * threads have waited for longer than a start takes, so a scan that spends its time decoding has one.
 *
 * A child that dies is replaced at the next request. If it had served before, an earlier file or a stranger
 * may be to blame, so the request is tried again, until a new child has died of it.
 */
#include "formats/hdf5/pool.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/workers.h"

enum { MOST_CHILDREN = 8, PATIENCE_NANOS = 50000000 };

typedef struct {
    hdf5_child child;
    bool is_busy, has_served;
} member;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t is_free;
    member members[MOST_CHILDREN];
    size_t count; /* of members that may be used */
    uint64_t waited_nanos;
    pid_t owner;
    bool is_ending;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .count = 1};

/* Children would end by themselves, but unreaped, and their processor time would be nobody's. */
static void end_with_process(void)
{
    if (getpid() != pool.owner)
        return;
    pthread_mutex_lock(&pool.lock);
    pool.is_ending = true;
    for (size_t i = 0; i < pool.count; i++)
        hdf5_child_end(&pool.members[i].child);
    pthread_mutex_unlock(&pool.lock);
}

/* Best is one that has the file open, and then one that runs. */
static member *find_idle(hdf5_child_set asked)
{
    member *best = NULL;
    for (size_t i = 0; i < pool.count; i++) {
        member *next = &pool.members[i];
        if (next->is_busy)
            continue;
        if (next->child.process && asked >> i & 1)
            return next;
        if (!best || (next->child.process && !best->child.process))
            best = next;
    }
    return best;
}

static void wait_or_grow(void)
{
    if (pool.waited_nanos >= PATIENCE_NANOS) {
        pool.waited_nanos = 0;
        if (pool.count < MOST_CHILDREN && pool.count < workers_core_count()) {
            pool.count++;
            return;
        }
    }
    uint64_t start = clock_nanos();
    struct timespec deadline = clock_deadline(PATIENCE_NANOS);
    pthread_cond_timedwait(&pool.is_free, &pool.lock, &deadline);
    pool.waited_nanos += clock_nanos() - start;
}

static situ_status start(member *self, int shared_memory, situ_error *error)
{
    if (pool.is_ending)
        return situ_fail(error, SITU_UNAVAILABLE, "the process is ending");
    if (!pool.owner) {
        pool.owner = getpid();
        atexit(end_with_process);
    }
    self->has_served = false;
    return hdf5_child_start(&self->child, shared_memory, error);
}

static situ_status take(int shared_memory, hdf5_child_set *asked, member **out, situ_error *error)
{
    pthread_mutex_lock(&pool.lock);
    member *self;
    while (!(self = find_idle(*asked)))
        wait_or_grow();
    situ_status status = self->child.process ? SITU_OK : start(self, shared_memory, error);
    if (status == SITU_OK) {
        self->is_busy = true;
        *asked |= 1u << (self - pool.members);
        *out = self;
    }
    pthread_mutex_unlock(&pool.lock);
    return status;
}

/* Gives how the child ended, if it is not kept. */
static int give_back(member *self, bool is_kept)
{
    int wait_status = -1;
    pthread_mutex_lock(&pool.lock);
    if (!is_kept) {
        wait_status = hdf5_child_end(&self->child);
        close(self->child.socket);
    }
    self->is_busy = false;
    self->has_served = true;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_signal(&pool.is_free);
    return wait_status;
}

static situ_status status_of(hdf5_reply *reply, situ_error *error)
{
    if (reply->status == SITU_OK)
        return SITU_OK;
    reply->message[sizeof reply->message - 1] = '\0';
    bool is_known = reply->status <= SITU_UNAVAILABLE;
    return situ_fail(error, is_known ? (situ_status)reply->status : SITU_INTERNAL, "%s", reply->message);
}

situ_status hdf5_pool_ask(const hdf5_question *question, int shared_memory, hdf5_child_set *asked,
                          hdf5_reply *reply, situ_error *error)
{
    for (int tries = 0;; tries++) {
        member *self;
        SITU_TRY(take(shared_memory, asked, &self, error));
        bool is_new = !self->has_served;
        bool has_replied = hdf5_child_ask(&self->child, question, reply);
        int wait_status = give_back(self, has_replied && !reply->is_spoiled);
        if (has_replied)
            return status_of(reply, error);
        if (is_new || tries == MOST_CHILDREN || hdf5_child_ran_out_of_time(wait_status))
            return hdf5_child_explain_end(wait_status, error);
    }
}

void hdf5_pool_close_file(uint64_t file, hdf5_child_set asked)
{
    pthread_mutex_lock(&pool.lock);
    for (size_t i = 0; i < pool.count; i++)
        if (asked >> i & 1 && pool.members[i].child.process)
            hdf5_child_close_file(&pool.members[i].child, file);
    pthread_mutex_unlock(&pool.lock);
}
