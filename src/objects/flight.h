/* Runs the lanes of a batch, all at once, and delivers their results. */
#ifndef SITU_OBJECTS_FLIGHT_H
#define SITU_OBJECTS_FLIGHT_H

#include "objects/call.h"
#include "objects/lane.h"

enum { FLIGHT_NO_SLOT = -1 };

/* The Java arrays that take results (situ.internal.Native): global references, or NULL. */
typedef struct {
    jarray primitives;
    jobjectArray references;
    bool has_longs;
} result_slots;

/* Of the calls that fail, it throws the one that was queued first. Reorders `lanes`. */
situ_status flight_run(const actor *self, lane **lanes, size_t count, const result_slots *slots);

/* Takes the result's local reference. */
situ_status flight_store(const actor *self, const result_slots *slots, jint slot, const call_result *result);

#endif
