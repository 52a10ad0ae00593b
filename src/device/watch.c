#include "device/watch.h"

#include "base/clock.h"
#include "device/backend.h"

_Static_assert(offsetof(device_transfer, device) == 0 && offsetof(device_call, device) == 0,
               "an event's items begin with a device's number");

uint64_t device_watch_begin(const device_set *set)
{
    return set->watcher ? clock_nanos() : 0;
}

situ_status device_watch_end(const device_set *set, situ_status status, const device_event *event)
{
    if (set->watcher)
        set->watcher->see(set->watcher->context, event);
    return status;
}
