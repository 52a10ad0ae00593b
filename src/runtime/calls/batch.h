/* Queued calls: in order on each device, all devices in parallel. A batch belongs to one thread at a time. */
#ifndef SITU_RUNTIME_CALLS_BATCH_H
#define SITU_RUNTIME_CALLS_BATCH_H

#include "runtime/calls/batch_launch.h"

enum { BATCH_NOT_QUEUED = -1, BATCH_SHARES_ARGUMENT = 1 };

typedef struct {
    situ_session *session;
    result_slots slots;
    call_queue **queues; /* by device; NULL until first used */
    VECTOR(call_queue *) busy_queues;
    table written_arrays; /* the identity hashes of the copied arrays that queued calls may write */
    bool writes_shared;   /* a queued call may write what its device shares with the host */
    uint32_t call_count;
    size_t heap_image_bytes;
} call_batch;

/* The arrays take the results (situ.internal.Native). */
situ_status batch_begin(const host_thread *self, jarray primitives, jobjectArray references,
                        call_batch **out);

/* `written` gets the kinds of the host's arrays that the call may write (situ.internal.Native). */
situ_status batch_queue(const host_thread *self, call_batch *batch, jint slot, const call_request *request,
                        jint *written);
situ_status batch_flush(const host_thread *self, call_batch *batch);
void batch_end(const host_thread *self, call_batch *batch);

#endif
