/*
 * Each page of a mapping that was touched counts as this process's memory. So while code uses mappings, a
 * thread looks at that count in every tick, and drops all their pages if it has grown by more than an
 * allowance. Nothing is lost by that, since the pages stay in the system's cache or on the disk, and a scan
 * never comes back to them. The count belongs to the process, and so does the state here.
 *
 * Code that walks down columns or jumps about does come back, and might take a fault for every element. So
 * the allowance doubles whenever the files have been dropped twice over, at the cost of most of the time. It
 * falls back when a large file is unmapped. Between uses no more than MOST_IDLE_BYTES stay in any case.
 */
#include "device/paging/residency.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/workers.h"

enum {
    FIRST_ALLOWANCE_BYTES = 16 << 20,
    MOST_IDLE_BYTES = 256 << 20,
    MOST_RISE_BYTES = 1 << 20,  /* of the floor during a use, which maps pages again as they are dropped */
    BYTES_PER_RANGE = 16 << 10, /* more allowance, since each range takes a system call to drop */
    TICK_NANOS = 1000000,
    IDLE_TICKS = 8,               /* before the thread waits for a use */
    LEAST_TRIAL_NANOS = 10000000, /* the system's share of a shorter time is not known */
    TRIAL_PASSES = 2,
    MOST_TRIAL_PASSES = 32, /* other threads' work may hide that share */
};

typedef struct {
    uint64_t wall_nanos, processor_nanos, system_nanos;
} process_times;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t use_began;
    LIST_HEAD(, mapped_range) ranges;
    uint64_t range_count;
    _Atomic uint64_t mapped_bytes;
    uint64_t allowance_bytes;
    uint64_t floor_bytes; /* the least count since the last drop: libraries, mostly */

    /* The trial of the allowance. */
    process_times began;
    uint64_t dropped_bytes;

    _Atomic unsigned users;
    atomic_bool was_used, is_ticking;
    bool has_thread;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER,
           .use_began = PTHREAD_COND_INITIALIZER,
           .allowance_bytes = FIRST_ALLOWANCE_BYTES};

/* Of all files: the third number of statm. False if the system does not tell. */
static bool read_resident_bytes(uint64_t *out)
{
    char line[128] = "";
    int descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_read = pread(descriptor, line, sizeof line - 1, 0) > 0;
    close(descriptor);
    char *cursor = line;
    for (int i = 0; is_read && i < 3; i++)
        *out = strtoull(cursor, &cursor, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
    return is_read;
}

static uint64_t nanos_of(struct timeval time)
{
    return timespec_to_nanos((struct timespec){time.tv_sec, time.tv_usec * 1000});
}

static process_times times_now(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (process_times){clock_nanos(), nanos_of(usage.ru_utime) + nanos_of(usage.ru_stime),
                           nanos_of(usage.ru_stime)};
}

static void judge_allowance(uint64_t dropped_bytes)
{
    if (!state.dropped_bytes)
        state.began = times_now();
    state.dropped_bytes += dropped_bytes;
    if (state.dropped_bytes / TRIAL_PASSES < state.mapped_bytes)
        return;
    process_times now = times_now();
    uint64_t wall_nanos = now.wall_nanos - state.began.wall_nanos;
    uint64_t processor_nanos = now.processor_nanos - state.began.processor_nanos;
    uint64_t busy_nanos = wall_nanos < processor_nanos ? wall_nanos : processor_nanos;
    bool is_costly =
        busy_nanos >= LEAST_TRIAL_NANOS && now.system_nanos - state.began.system_nanos > busy_nanos / 2;
    if (is_costly || state.dropped_bytes / MOST_TRIAL_PASSES >= state.mapped_bytes) {
        state.allowance_bytes *= 2;
        state.dropped_bytes = 0;
    }
}

/* Changed pages stay in the page cache, on their way to the disk. */
static void drop_pages(void)
{
    mapped_range *range;
    LIST_FOREACH (range, &state.ranges, link)
        (void)madvise(range->start, range->size_bytes, MADV_DONTNEED);
}

static void trim(void)
{
    uint64_t resident_bytes;
    if (!read_resident_bytes(&resident_bytes)) {
        if (!state.users)
            drop_pages();
        return;
    }
    if (resident_bytes < state.floor_bytes)
        state.floor_bytes = resident_bytes;
    uint64_t grown_bytes = resident_bytes - state.floor_bytes;
    bool is_over = grown_bytes > state.allowance_bytes + state.range_count * BYTES_PER_RANGE;
    if (!is_over && (state.users || grown_bytes <= MOST_IDLE_BYTES))
        return;
    drop_pages();
    uint64_t most_floor_bytes = state.users ? state.floor_bytes + MOST_RISE_BYTES : UINT64_MAX;
    if (read_resident_bytes(&state.floor_bytes) && state.floor_bytes > most_floor_bytes)
        state.floor_bytes = most_floor_bytes;
    if (is_over)
        judge_allowance(grown_bytes);
}

static bool may_exceed_allowance(void)
{
    return state.mapped_bytes > FIRST_ALLOWANCE_BYTES;
}

void residency_trim(void)
{
    if (!may_exceed_allowance())
        return;
    pthread_mutex_lock(&state.lock);
    trim();
    pthread_mutex_unlock(&state.lock);
}

void residency_note_other_work(void)
{
    pthread_mutex_lock(&state.lock);
    state.dropped_bytes = 0;
    pthread_mutex_unlock(&state.lock);
}

static void tick_while_used(void)
{
    for (unsigned idle = 0; idle < IDLE_TICKS; idle++) {
        nanosleep(&(struct timespec){.tv_nsec = TICK_NANOS}, NULL);
        if (atomic_exchange(&state.was_used, false) || state.users) {
            residency_trim();
            idle = 0;
        }
    }
}

/* A use counts itself before it reads `is_ticking`, so it is either seen here or wakes the thread. */
static void *watch(void *unused)
{
    for (;;) {
        tick_while_used();
        pthread_mutex_lock(&state.lock);
        state.is_ticking = false;
        while (!state.users && !state.was_used)
            pthread_cond_wait(&state.use_began, &state.lock);
        state.is_ticking = true;
        pthread_mutex_unlock(&state.lock);
    }
    return unused;
}

static void tick_if_needed(void)
{
    if (!may_exceed_allowance())
        return;
    state.was_used = true;
    if (state.is_ticking)
        return;
    pthread_mutex_lock(&state.lock);
    if (!state.has_thread) /* If it cannot start, pages are dropped only by residency_trim. */
        state.is_ticking = state.has_thread = workers_start_background(watch);
    pthread_cond_signal(&state.use_began);
    pthread_mutex_unlock(&state.lock);
}

void residency_begin_use(void)
{
    state.users++;
    tick_if_needed();
}

void residency_end_use(void)
{
    state.users--;
}

void residency_add(mapped_range *range)
{
    pthread_mutex_lock(&state.lock);
    if (LIST_EMPTY(&state.ranges))
        (void)read_resident_bytes(&state.floor_bytes);
    LIST_INSERT_HEAD(&state.ranges, range, link);
    state.range_count++;
    state.mapped_bytes += range->size_bytes;
    pthread_mutex_unlock(&state.lock);
    if (state.users)
        tick_if_needed();
}

void residency_remove(mapped_range *range)
{
    pthread_mutex_lock(&state.lock);
    LIST_REMOVE(range, link);
    state.range_count--;
    state.mapped_bytes -= range->size_bytes;
    if (range->size_bytes > state.mapped_bytes) {
        state.allowance_bytes = FIRST_ALLOWANCE_BYTES;
        state.dropped_bytes = 0;
    }
    pthread_mutex_unlock(&state.lock);
}
