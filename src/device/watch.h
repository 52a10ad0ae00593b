/* Lets a report see each call on a set of devices. Without a watcher, a call pays one test. */
#ifndef SITU_DEVICE_WATCH_H
#define SITU_DEVICE_WATCH_H

#include "device/device.h"
#include "dpu/sim/profile.h"

typedef enum { DEVICE_LOAD, DEVICE_WRITE, DEVICE_READ, DEVICE_LAUNCH, DEVICE_FILE_ACCESS } device_action;

typedef struct {
    device_action action;
    uint64_t start_nanos; /* from device_watch_begin */
    const void *items;    /* each begins with a device's number, as a uint32_t */
    size_t item_bytes;
    size_t count;
    size_t bytes_each; /* of a write or a read */
} device_event;

/* It must outlive the set. */
typedef struct device_watcher {
    /* Called as each call ends, on its thread, when the counters already include it. */
    void (*see)(void *context, const device_event *event);
    void *context;
    sim_profiler profiler; /* for simulated DPUs, unless its `locate` is NULL */
} device_watcher;

/* These two enclose a call. The second gives the status back. */
uint64_t device_watch_begin(const device_set *set);
situ_status device_watch_end(const device_set *set, situ_status status, const device_event *event);

static inline uint32_t device_event_device(const device_event *event, size_t index)
{
    return *(const uint32_t *)((const char *)event->items + (index * event->item_bytes));
}

#endif
