/* Runs the queues of a batch, all at once, and delivers their results. */
#ifndef SITU_RUNTIME_CALLS_BATCH_LAUNCH_H
#define SITU_RUNTIME_CALLS_BATCH_LAUNCH_H

#include "runtime/calls/call.h"
#include "runtime/calls/call_queue.h"

enum { BATCH_NO_SLOT = -1 };

/* The Java arrays that take results (situ.internal.Native): global references, or NULL. */
typedef struct {
    jarray primitives;
    jobjectArray references;
    bool has_longs;
} result_slots;

/* Of the calls that fail, it throws the one that was queued first. Reorders `queues`. */
situ_status batch_launch_run(const host_thread *self, call_queue **queues, size_t count,
                             const result_slots *slots);

/* Takes the result's local reference. */
situ_status batch_store_result(const host_thread *self, const result_slots *slots, jint slot,
                               const call_result *result);

#endif
