/*
 * A pin keeps an object on a device alive while only the host's C code refers to it: the arguments of a
 * queued call, for example, or a shard of an array. Objects never move, so that is all a pin does. The caller
 * holds the session's lock, but need not own the device.
 */
#ifndef SITU_RUNTIME_CORE_PINS_H
#define SITU_RUNTIME_CORE_PINS_H

#include "runtime/core/remote.h"

/* Whatever the list holds, now or later, is pinned until the list is removed. */
situ_status pins_add_list(const host_thread *self, remote *device, const reference_list *list);
void pins_remove_list(remote *device, const reference_list *list);

/* For single objects, of which there may be thousands. `place` is updated, so it must not move. */
situ_status pins_add(const host_thread *self, remote *device, vm_ref object, size_t *place);
void pins_remove(remote *device, size_t place);

/* Appends the pinned objects. */
situ_status pins_list(const host_thread *self, const remote *device, reference_list *objects);

#endif
