/*
 * The transport over MPI, where a channel is a message's tag. MPI's own waits burn a core, so this one polls.
 * It spins for a moment, then yields the core between polls, and then sleeps for a fraction of the time that
 * it has waited so far. A quick answer is seen quickly, and an idle node costs almost nothing. The lock is
 * held only for a poll, so a thread that waits on one channel does not hold up the other.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "device/node/mpi.h"
#include "device/node/yield.h"

enum {
    SPIN_NANOS = 3000,
    EAGER_NANOS = 200000,
    EAGER_NANOS_PER_BYTE = 10, /* a long message moves only while both ends poll */
    WAIT_PER_SLEEP = 16,       /* a sleep lasts this fraction of the wait so far */
    LONGEST_SLEEP_NANOS = 5000000,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* one thread is in MPI at a time */

static void pause_once(uint64_t started, size_t moving_bytes)
{
    uint64_t waited = clock_nanos() - started;
    if (waited < SPIN_NANOS)
        return;
    bool is_eager = waited < EAGER_NANOS + moving_bytes * EAGER_NANOS_PER_BYTE;
    if (is_eager && node_yield())
        return;
    long nanos = is_eager ? 1 : (long)(waited / WAIT_PER_SLEEP);
    nanosleep(&(struct timespec){.tv_nsec = nanos < LONGEST_SLEEP_NANOS ? nanos : LONGEST_SLEEP_NANOS}, NULL);
}

/* The lock is held on entry, and not on return. */
static void complete(MPI_Request *request, size_t size_bytes)
{
    for (uint64_t started = clock_nanos();; pthread_mutex_lock(&lock)) {
        int is_done;
        MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
        pthread_mutex_unlock(&lock);
        if (is_done)
            return;
        pause_once(started, size_bytes);
    }
}

static void send_message(node_transport *self, uint32_t rank, node_channel channel, const void *bytes,
                         size_t size_bytes)
{
    (void)self;
    MPI_Request request;
    pthread_mutex_lock(&lock);
    MPI_Isend(bytes, (int)size_bytes, MPI_BYTE, (int)rank, (int)channel, MPI_COMM_WORLD, &request);
    complete(&request, size_bytes);
}

/* Open MPI's probe looks first and makes progress afterwards, so a second one finds what the first let in. */
static size_t await_message(uint32_t rank, node_channel channel)
{
    for (uint64_t started = clock_nanos();; pause_once(started, 0)) {
        int has_come = false, size_bytes = 0;
        MPI_Status status;
        pthread_mutex_lock(&lock);
        for (int i = 0; i < 2 && !has_come; i++)
            MPI_Iprobe((int)rank, (int)channel, MPI_COMM_WORLD, &has_come, &status);
        if (has_come)
            MPI_Get_count(&status, MPI_BYTE, &size_bytes);
        pthread_mutex_unlock(&lock);
        if (has_come)
            return size_bytes;
    }
}

/* To MPI a message that does not fit is fatal, so such a one gets room of its own. */
static size_t receive_message(node_transport *self, uint32_t rank, node_channel channel, void *bytes,
                              size_t capacity_bytes)
{
    (void)self;
    size_t size_bytes = await_message(rank, channel);
    void *spare = size_bytes > capacity_bytes ? malloc(size_bytes) : NULL;
    MPI_Request request;
    pthread_mutex_lock(&lock);
    MPI_Irecv(spare ? spare : bytes,
              (int)(spare || size_bytes < capacity_bytes ? size_bytes : capacity_bytes), MPI_BYTE, (int)rank,
              (int)channel, MPI_COMM_WORLD, &request);
    complete(&request, size_bytes);
    free(spare);
    return size_bytes;
}

/* The lock is kept, since a relay's threads still wait for messages. */
static void finish(node_transport *self)
{
    (void)self;
    pthread_mutex_lock(&lock);
    MPI_Finalize();
}

node_transport *situ_mpi_join(void)
{
    static node_transport transport = {.send = send_message, .receive = receive_message, .finish = finish};
    int is_started, level, ranks;
    MPI_Initialized(&is_started);
    if (is_started || MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level) != MPI_SUCCESS ||
        level < MPI_THREAD_SERIALIZED)
        return NULL;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    transport.ranks = ranks;
    return &transport;
}
