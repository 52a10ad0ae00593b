/* For a transport that polls while an answer is likely to come soon. */
#ifndef SITU_DEVICE_NODE_YIELD_H
#define SITU_DEVICE_NODE_YIELD_H

#include <sched.h>
#include <stdbool.h>

#include "base/clock.h"

/*
 * A yield lets the other end run on this core. But busy strangers keep the core, and then a sleep is quicker:
 * for a while after a slow yield, this does nothing and gives false.
 */
static inline bool node_yield(void)
{
    enum { SLOW_NANOS = 1000000, CROWDED_NANOS = 100000000 };
    static _Atomic uint64_t crowded_until;
    uint64_t now = clock_nanos();
    if (now < crowded_until)
        return false;
    sched_yield();
    if (clock_nanos() - now > SLOW_NANOS)
        crowded_until = now + CROWDED_NANOS;
    return true;
}

#endif
