/* Measured time. */
#ifndef SITU_BASE_CLOCK_H
#define SITU_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NANOS_PER_SECOND = 1000000000 };

static inline uint64_t timespec_to_nanos(struct timespec time)
{
    return ((uint64_t)time.tv_sec * NANOS_PER_SECOND) + (uint64_t)time.tv_nsec;
}

static inline struct timespec timespec_from_nanos(uint64_t nanos)
{
    return (struct timespec){.tv_sec = (time_t)(nanos / NANOS_PER_SECOND),
                             .tv_nsec = (long)(nanos % NANOS_PER_SECOND)};
}

/* Of CLOCK_MONOTONIC: since some moment in the past, and it never goes back. */
static inline uint64_t clock_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return timespec_to_nanos(now);
}

/* The moment so far ahead, in the form that pthread's timed waits take. */
static inline struct timespec clock_deadline(uint64_t nanos)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return timespec_from_nanos(timespec_to_nanos(now) + nanos);
}

#endif
