/* A device's notify and notifyAll, which wake threads of the host. */
#ifndef SITU_RUNTIME_REQUESTS_MONITORS_H
#define SITU_RUNTIME_REQUESTS_MONITORS_H

#include "runtime/core/remote.h"

/* Serves the request, and answers it. */
situ_status monitors_notify(const host_thread *self, remote *device, vm_ref object, bool wakes_all);

/* Returns when the device has no owner. */
situ_status monitors_await_idle(const host_thread *self, int64_t number);

#endif
