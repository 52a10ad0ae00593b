/* Exceptions that the host makes for a device that waits with a request. */
#ifndef SITU_OBJECTS_RAISE_H
#define SITU_OBJECTS_RAISE_H

#include "objects/remote.h"

/* Each prepares the order that throws. An exception that does not fit becomes an OutOfMemoryError. */
situ_status raise_serve(const actor *self, remote *device, vm_raise_kind kind, uint32_t first,
                        uint32_t second);
situ_status raise_exception(const actor *self, remote *device, jthrowable exception);

/* A SituException for the cause; with a device, it has that device's frames and names the place. */
jthrowable raise_describe(const actor *self, remote *device, const situ_error *cause);

#endif
