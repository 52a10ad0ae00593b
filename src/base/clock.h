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

#endif
