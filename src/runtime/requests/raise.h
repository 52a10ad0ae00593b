/* Exceptions that the host makes for a device that waits with a request. */
#ifndef SITU_RUNTIME_REQUESTS_RAISE_H
#define SITU_RUNTIME_REQUESTS_RAISE_H

#include "runtime/core/remote.h"

/* Each prepares the order that throws. An exception that does not fit becomes an OutOfMemoryError. */
situ_status raise_serve(const host_thread *self, remote *device, vm_raise_kind kind, uint32_t first,
                        uint32_t second);
situ_status raise_exception(const host_thread *self, remote *device, jthrowable exception);

/* A SituException for the cause; with a device, it has that device's frames and names the place. */
jthrowable raise_describe(const host_thread *self, remote *device, const situ_error *cause);

#endif
