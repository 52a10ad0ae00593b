/*
 * A batch lets one thread have several calls of device.h under way, so that they cost one round trip to nodes
 * together. Inside it a call may return before it is done. What it was given to send is copied at once, but
 * its result, and perhaps its failure, come only when the batch finishes. The calls on one device are done in
 * order. Other kinds of device do each call at once.
 *
 * A batch that begins inside another is a part of that, and so finishes only with it.
 */
#ifndef SITU_DEVICE_BATCH_H
#define SITU_DEVICE_BATCH_H

#include "device/watch.h"

enum { DEVICE_BATCH_CHANNELS = 512 };

/* Only the device layer uses its members. */
typedef struct device_batch {
    /* A kind of device sets these when it leaves a call under way. */
    void (*wait)(struct device_batch *self);
    void *context;
    uint64_t used_channels[DEVICE_BATCH_CHANNELS / 64];
    situ_error failure;

    /* The watcher sees one call last, so that it gets the time of the wait. */
    const device_set *watched;
    device_event held;
} device_batch;

void device_batch_begin(device_batch *self);

/* Such a one is apart from any other. */
void device_batch_begin_closed(device_batch *self);

/* Later calls are no longer a part of it. Its own stay under way. */
void device_batch_close(device_batch *self);

/* Undoes that, or finishing. The thread has no other open. */
void device_batch_reopen(device_batch *self);

/* Closes it and waits. Gives the status of what the caller did meanwhile, if that failed, or else its own. */
situ_status device_batch_finish(device_batch *self, situ_status status, situ_error *error);

/* For kinds of device: the thread's open batch, or NULL. */
device_batch *device_batch_current(void);

/* For dispatch.c: true if the thread's batch will show the event, as its launch or as its last call so far.
 */
bool device_batch_hold(const device_set *set, const device_event *event);

#endif
