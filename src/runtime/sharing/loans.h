/*
 * The resident arrays that a device has borrowed for the running call (situ.internal.array.ArrayLoans). The
 * caller owns the device.
 */
#ifndef SITU_RUNTIME_SHARING_LOANS_H
#define SITU_RUNTIME_SHARING_LOANS_H

#include "runtime/core/remote.h"

/* The device asks for the elements of that replica. */
situ_status loans_note(const host_thread *self, remote *device, vm_ref array);

/* Takes the device's writes, and leaves it no way to the elements. It lets the session's lock go. */
situ_status loans_end(const host_thread *self, remote *device);

/*
 * A replica keeps its array open, and only a collection shows that the device has dropped it. The first makes
 * one if the device has got many arrays. The second makes one on each free device that has got any, and needs
 * none to be owned.
 */
situ_status loans_collect_if_due(const host_thread *self, remote *device);
situ_status loans_collect_all(const host_thread *self);

#endif
