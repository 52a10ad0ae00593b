/*
 * One receive is always open for a request from any rank. A poll tests it, serves what has come, and tests
 * the server's own messages that are still under way, so serving never blocks. All of that is done under one
 * mutex, so requests are served one at a time, and a strict access to an element is atomic.
 *
 * Two threads poll. The rank's own thread does so whenever it waits, so two ranks that wait for each other
 * both get their answers. A second thread polls while the rank computes. A blocked MPI call would burn a
 * core, so they poll eagerly just after work, and then sleep for a fraction of the quiet so far.
 *
 * Each lock has a home rank, whose server keeps its queue. A request for a lock that is held gets its reply
 * only when its turn comes. A rank waits for one lock at a time, so the queues are lists through `waiters`,
 * which has one entry for each rank.
 */
#include "pgas/server.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "base/clock.h"
#include "base/copy.h"
#include "base/vector.h"

enum {
    EAGER_NANOS = 200000,
    EAGER_TRANSFER_NANOS = 20000000,
    SLOW_YIELD_NANOS = 1000000,
    LONGEST_SLICE_NANOS = 5000000,
    CROWDED_PER_LOST = 16,
    SHORTEST_SLEEP_NANOS = 15000,
    LONGEST_SLEEP_NANOS = 1000000,
    QUIET_PER_SLEEP = 8, /* a sleep lasts this fraction of the quiet so far */
    OFFERS_PER_POLL = 16,
    NOBODY = -1,
};

/* A message of the server's that is under way. When a long write's data has arrived, it is acknowledged. */
typedef struct {
    MPI_Request request;
    void *buffer;
    int acknowledge_rank, acknowledge_tag;
} pending_message;

/* A rank waits for one lock at a time. */
typedef struct {
    int reply_tag;
    int next;
} waiter;

typedef struct {
    bool held;
    int first_waiter, last_waiter;
} home_lock;

struct server {
    MPI_Comm communicator;
    pthread_t thread;
    atomic_bool stopping, rank_is_waiting;
    unsigned offers_of_help; /* these two are the rank's own thread's */
    int64_t rank_crowded_until;
    pthread_mutex_t mutex; /* guards the rest, and the exposed memory against strict accesses */
    MPI_Request inbox;
    uint8_t *received;
    VECTOR(uint8_t *) exposed;
    VECTOR(pending_message) pending;
    VECTOR(home_lock) locks;
    waiter *waiters;
};

/* No caller could take the error, and the requester would wait for ever. */
static _Noreturn void end_job(const server *self)
{
    (void)fputs("situ-pgas: out of memory while answering another rank\n", stderr);
    MPI_Abort(self->communicator, EXIT_FAILURE);
    abort();
}

static pending_message *add_pending(server *self, void *buffer)
{
    if (!vector_push(&self->pending, (pending_message){.buffer = buffer, .acknowledge_rank = NOBODY}))
        end_job(self);
    return &self->pending.items[self->pending.count - 1];
}

static void reply(server *self, int rank, int tag, const void *bytes, size_t size_bytes, void *to_free)
{
    MPI_Isend(bytes, (int)size_bytes, MPI_BYTE, rank, tag, self->communicator,
              &add_pending(self, to_free)->request);
}

static uint8_t *locate(const server *self, byte_range range)
{
    return self->exposed.items[range.address >> SLOT_SHIFT] +
           (range.address & (((uint64_t)1 << SLOT_SHIFT) - 1));
}

/* What may be a strict read is copied at once, under the mutex. */
static void serve_read(server *self, int rank, request_header header, const byte_range *ranges)
{
    if (header.count == 1 && ranges->size_bytes > sizeof(uint64_t)) {
        reply(self, rank, header.reply_tag, locate(self, *ranges), ranges->size_bytes, NULL);
        return;
    }
    size_t size_bytes = ranges[0].size_bytes;
    for (size_t i = 1; i < header.count; i++)
        size_bytes += ranges[i].size_bytes;
    uint8_t *gathered = malloc(size_bytes);
    if (!gathered)
        end_job(self);
    for (size_t i = 0, done = 0; i < header.count; done += ranges[i++].size_bytes)
        memcpy(gathered + done, locate(self, ranges[i]), ranges[i].size_bytes);
    reply(self, rank, header.reply_tag, gathered, size_bytes, gathered);
}

static void serve_write(server *self, int rank, request_header header, const byte_range *ranges)
{
    const uint8_t *data = (const uint8_t *)(ranges + header.count);
    for (size_t i = 0; i < header.count; data += ranges[i++].size_bytes)
        copy_small(locate(self, ranges[i]), data, ranges[i].size_bytes);
    reply(self, rank, header.reply_tag, NULL, 0, NULL);
}

static void serve_long_write(server *self, int rank, request_header header, byte_range range)
{
    pending_message *arrival = add_pending(self, NULL);
    arrival->acknowledge_rank = rank;
    arrival->acknowledge_tag = header.reply_tag;
    MPI_Irecv(locate(self, range), (int)range.size_bytes, MPI_BYTE, rank, TAG_LONG_DATA, self->communicator,
              &arrival->request);
}

static void reply_granted(server *self, int rank, int tag, bool granted)
{
    static const uint8_t answers[] = {false, true};
    reply(self, rank, tag, &answers[granted], 1, NULL);
}

static void serve_acquire(server *self, int rank, request_header header)
{
    home_lock *lock = &self->locks.items[header.count];
    if (!lock->held || header.kind == REQUEST_ATTEMPT) {
        reply_granted(self, rank, header.reply_tag, !lock->held);
        lock->held = true;
        return;
    }
    self->waiters[rank] = (waiter){header.reply_tag, NOBODY};
    *(lock->first_waiter == NOBODY ? &lock->first_waiter : &self->waiters[lock->last_waiter].next) = rank;
    lock->last_waiter = rank;
}

static void serve_release(server *self, int rank, request_header header)
{
    home_lock *lock = &self->locks.items[header.count];
    int next = lock->first_waiter;
    lock->held = next != NOBODY;
    if (lock->held) {
        lock->first_waiter = self->waiters[next].next;
        reply_granted(self, next, self->waiters[next].reply_tag, true);
    }
    reply(self, rank, header.reply_tag, NULL, 0, NULL);
}

static void serve(server *self, int rank)
{
    request_header header = *(const request_header *)self->received;
    const byte_range *ranges = (const byte_range *)(self->received + sizeof header);
    if (header.kind == REQUEST_READ)
        serve_read(self, rank, header, ranges);
    else if (header.kind == REQUEST_WRITE)
        serve_write(self, rank, header, ranges);
    else if (header.kind == REQUEST_LONG_WRITE)
        serve_long_write(self, rank, header, *ranges);
    else if (header.kind == REQUEST_RELEASE)
        serve_release(self, rank, header);
    else
        serve_acquire(self, rank, header);
}

static void open_inbox(server *self)
{
    MPI_Irecv(self->received, MAX_REQUEST_BYTES, MPI_BYTE, MPI_ANY_SOURCE, TAG_REQUEST, self->communicator,
              &self->inbox);
}

static void finish_pending(server *self)
{
    for (size_t i = self->pending.count; i--;) {
        int done;
        MPI_Test(&self->pending.items[i].request, &done, MPI_STATUS_IGNORE);
        if (!done)
            continue;
        pending_message finished = self->pending.items[i];
        self->pending.items[i] = self->pending.items[--self->pending.count];
        free(finished.buffer);
        if (finished.acknowledge_rank != NOBODY)
            reply(self, finished.acknowledge_rank, finished.acknowledge_tag, NULL, 0, NULL);
    }
}

/* Gives true if there was anything to do. */
static bool poll_once(server *self)
{
    int arrived;
    MPI_Status status;
    pthread_mutex_lock(&self->mutex);
    MPI_Test(&self->inbox, &arrived, &status);
    if (arrived) {
        serve(self, status.MPI_SOURCE);
        open_inbox(self);
    }
    bool busy = self->pending.count > 0;
    finish_pending(self);
    pthread_mutex_unlock(&self->mutex);
    return arrived || busy;
}

static void doze(int64_t nanos)
{
    nanosleep(&(struct timespec){.tv_nsec = nanos < LONGEST_SLEEP_NANOS ? nanos : LONGEST_SLEEP_NANOS}, NULL);
}

/* Gives true if it found no work and has not slept, since more may come at any moment. */
static bool poll_or_doze(server *self, int64_t *last_work_nanos, int64_t eager_nanos)
{
    bool worked = poll_once(self);
    int64_t now = clock_nanos();
    if (worked)
        *last_work_nanos = now;
    else if (now - *last_work_nanos > eager_nanos)
        doze((now - *last_work_nanos) / QUIET_PER_SLEEP);
    else
        return true;
    return false;
}

/*
 * mpiexec binds a rank to one core, where a yield gives a computing thread its whole time slice. For a while
 * after such a yield, short sleeps take its place, from which the core comes back at once.
 */
static void give_way(int64_t *crowded_until)
{
    int64_t before = clock_nanos();
    if (before < *crowded_until) {
        doze(SHORTEST_SLEEP_NANOS);
        return;
    }
    sched_yield();
    int64_t lost = clock_nanos() - before;
    if (lost > SLOW_YIELD_NANOS)
        *crowded_until =
            before + CROWDED_PER_LOST * (lost < LONGEST_SLICE_NANOS ? lost : LONGEST_SLICE_NANOS);
}

static void *run_thread(void *argument)
{
    server *self = argument;
    int64_t last_work_nanos = 0, crowded_until = 0;
    prctl(PR_SET_TIMERSLACK, SHORTEST_SLEEP_NANOS);
    while (!atomic_load(&self->stopping)) {
        if (atomic_load_explicit(&self->rank_is_waiting, memory_order_relaxed))
            doze(LONGEST_SLEEP_NANOS);
        else if (poll_or_doze(self, &last_work_nanos, EAGER_NANOS))
            give_way(&crowded_until);
    }
    return NULL;
}

void server_help(server *self)
{
    if (++self->offers_of_help % OFFERS_PER_POLL == 0)
        poll_once(self);
}

bool server_wait(server *self, MPI_Request *request, wait_kind kind)
{
    int done;
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    if (done)
        return false;
    atomic_store_explicit(&self->rank_is_waiting, true, memory_order_relaxed);
    for (int64_t last_work_nanos = clock_nanos(); !done; MPI_Test(request, &done, MPI_STATUS_IGNORE))
        if (poll_or_doze(self, &last_work_nanos,
                         kind == WAIT_FOR_TRANSFER ? EAGER_TRANSFER_NANOS : EAGER_NANOS))
            give_way(&self->rank_crowded_until);
    atomic_store_explicit(&self->rank_is_waiting, false, memory_order_relaxed);
    return true;
}

static void release(server *self)
{
    if (self->inbox != MPI_REQUEST_NULL) {
        MPI_Cancel(&self->inbox);
        MPI_Wait(&self->inbox, MPI_STATUS_IGNORE);
    }
    vector_release(&self->exposed);
    vector_release(&self->pending);
    vector_release(&self->locks);
    free(self->waiters);
    free(self->received);
    free(self);
}

/* The program's signals are for its own threads. */
static int start_thread(server *self)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&self->thread, NULL, run_thread, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

situ_status server_start(MPI_Comm communicator, server **out, situ_error *error)
{
    int ranks;
    MPI_Comm_size(communicator, &ranks);
    server *self = malloc(sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (server){.communicator = communicator,
                     .mutex = PTHREAD_MUTEX_INITIALIZER,
                     .inbox = MPI_REQUEST_NULL,
                     .received = malloc(MAX_REQUEST_BYTES),
                     .waiters = calloc((size_t)ranks, sizeof(waiter))};
    if (!self->received || !self->waiters) {
        release(self);
        return situ_fail_memory(error);
    }
    open_inbox(self);
    int failure = start_thread(self);
    if (failure) {
        release(self);
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure));
    }
    *out = self;
    return SITU_OK;
}

void server_stop(server *self)
{
    atomic_store(&self->stopping, true);
    pthread_join(self->thread, NULL);
    while (self->pending.count)
        finish_pending(self);
    release(self);
}

bool server_expose(server *self, size_t slot, uint8_t *memory)
{
    pthread_mutex_lock(&self->mutex);
    bool has_room = slot < self->exposed.count || vector_push(&self->exposed, NULL);
    if (has_room)
        self->exposed.items[slot] = memory;
    pthread_mutex_unlock(&self->mutex);
    return has_room;
}

bool server_add_lock(server *self, size_t number)
{
    pthread_mutex_lock(&self->mutex);
    bool has_room =
        number < self->locks.count || vector_push(&self->locks, (home_lock){.first_waiter = NOBODY});
    pthread_mutex_unlock(&self->mutex);
    return has_room;
}

void server_copy(server *self, void *to, const void *from, size_t size_bytes)
{
    pthread_mutex_lock(&self->mutex);
    memcpy(to, from, size_bytes);
    pthread_mutex_unlock(&self->mutex);
}
