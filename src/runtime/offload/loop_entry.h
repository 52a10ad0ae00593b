/* What the agent's code calls on the way into a loop (situ.internal.loop.LoopSite). */
#ifndef SITU_RUNTIME_OFFLOAD_LOOP_ENTRY_H
#define SITU_RUNTIME_OFFLOAD_LOOP_ENTRY_H

#include "runtime/offload/offered_method.h"

typedef struct {
    jlongArray bits; /* the locals, which it advances past the iterations that devices ran */
    jobjectArray references;
    jintArray skips;        /* for each loop of the method: entries to pass over, or -1 for all */
    jbooleanArray awaited;  /* for each: whether it must be offered in any case */
    jbooleanArray repeated; /* for each: whether to offer it again after each iteration */
    int64_t distance;       /* between the two sides of the loop's test, or 0 */
} loop_offer;

/* The session's lock is not held. */
situ_status loop_entry_offer(const host_thread *user, offered_loop *loop, const loop_offer *offer);

#endif
