/* Keeps the array between a producer and its only consumer on the devices. */
#ifndef SITU_RUNTIME_OFFLOAD_JOINING_H
#define SITU_RUNTIME_OFFLOAD_JOINING_H

#include "runtime/offload/attempt.h"

/*
 * Once the frame is bound: has a consumer use the device copies of its arrays, and notes if it follows a
 * producer.
 */
void joining_adopt(attempt *self);

/*
 * Whether a producer's host array would get a device copy; and, before the producer runs, gives each its own.
 */
bool joining_keeps(const attempt *self, const nest_facts *facts, size_t array);
situ_status joining_add_copies(attempt *self, const nest_facts *facts);

/* After any entry, whatever its outcome: what the host is going to use goes back to it. */
situ_status joining_settle(const attempt *self);

#endif
