/* Tells a device's collector what the host still needs. */
#ifndef SITU_RUNTIME_REQUESTS_ROOTS_H
#define SITU_RUNTIME_REQUESTS_ROOTS_H

#include "runtime/core/remote.h"

situ_status roots_serve(const host_thread *self, remote *device, uint32_t taken, bool is_last_try);

/* Whatever the list holds is a root until it is unpinned. The caller need not own the device. */
situ_status roots_pin(const host_thread *self, remote *device, const reference_list *list);
void roots_unpin(remote *device, const reference_list *list);

/* The same for single objects, of which there may be thousands. `place` is updated, so it must not move. */
situ_status roots_keep(const host_thread *self, remote *device, vm_ref object, size_t *place);
void roots_drop(remote *device, size_t place);

#endif
