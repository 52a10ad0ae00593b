/* Measured time. */
#ifndef SITU_BASE_CLOCK_H
#define SITU_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NANOS_PER_SECOND = 1000000000 };

/* Since some moment in the past; it never goes back. */
static inline uint64_t clock_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * NANOS_PER_SECOND) + (uint64_t)now.tv_nsec;
}

/* The moment so far ahead, in the form that pthread's timed waits take. */
static inline struct timespec clock_deadline(uint64_t nanos)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    nanos += (uint64_t)now.tv_nsec;
    return (struct timespec){.tv_sec = now.tv_sec + (time_t)(nanos / NANOS_PER_SECOND),
                             .tv_nsec = (long)(nanos % NANOS_PER_SECOND)};
}

#endif
