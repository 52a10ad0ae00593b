/* Queued calls: in order on each device, all devices in parallel. A batch belongs to one thread at a time. */
#ifndef SITU_OBJECTS_BATCH_H
#define SITU_OBJECTS_BATCH_H

#include "objects/flight.h"

enum { BATCH_NOT_QUEUED = -1 };

typedef struct {
    situ_session *session;
    result_slots slots;
    lane **lanes; /* by device; NULL until first used */
    VECTOR(lane *) busy_lanes;
    table written_arrays; /* the identity hashes of the loans that queued calls may write */
    uint32_t call_count;
    size_t parcel_bytes;
} call_batch;

/* The arrays take the results (situ.internal.Native). */
situ_status batch_begin(const actor *self, jarray primitives, jobjectArray references, call_batch **out);

/* `written` gets the kinds of the host's arrays that the call may write (situ.internal.Native). */
situ_status batch_queue(const actor *self, call_batch *batch, jint slot, const call_request *request,
                        jint *written);
situ_status batch_flush(const actor *self, call_batch *batch);
void batch_end(const actor *self, call_batch *batch);

#endif
