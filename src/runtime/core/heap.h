/* Room on a device's heap for objects that the host writes. */
#ifndef SITU_RUNTIME_CORE_HEAP_H
#define SITU_RUNTIME_CORE_HEAP_H

#include "runtime/core/remote.h"

/* Reserves each device's `wanted_bytes` where they fit, with one launch for all. */
situ_status heap_prepare(const host_thread *self, remote *const *devices, size_t count);

/*
 * Throws OutOfMemoryError if the heap is full. The caller fills the room at once, and makes it reachable
 * before the device next collects.
 */
situ_status heap_take(const host_thread *self, remote *device, uint64_t size_bytes, uint64_t *address);
situ_status heap_refuse(const host_thread *self, const remote *device, uint64_t size_bytes);

/* When the device collects, since it then takes back what is left of the gap. */
static inline void heap_give_up_gap(remote *device)
{
    device->gap_bytes = 0;
}

#endif
