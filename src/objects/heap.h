/* Room on a device's heap for objects that the host writes. */
#ifndef SITU_OBJECTS_HEAP_H
#define SITU_OBJECTS_HEAP_H

#include "objects/remote.h"

/* Reserves each device's `wanted_bytes` where they fit, with one launch for all. */
situ_status heap_prepare(const actor *self, remote *const *devices, size_t count);

/*
 * Throws OutOfMemoryError if the heap is full. The caller fills the room at once, and makes it reachable
 * before the device next collects.
 */
situ_status heap_take(const actor *self, remote *device, uint64_t size_bytes, uint64_t *address);
situ_status heap_refuse(const actor *self, const remote *device, uint64_t size_bytes);

#endif
