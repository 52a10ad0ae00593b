/* Makes a running call's lent arrays shared after all, when something else may reach them. */
#ifndef SITU_RUNTIME_MARSHAL_LENT_ARRAYS_H
#define SITU_RUNTIME_MARSHAL_LENT_ARRAYS_H

#include "runtime/marshal/heap_image.h"

/* Does nothing unless the device runs a call with lent arrays, and only once in a call. */
situ_status lent_arrays_share(const host_thread *self, remote *device);

/* After the call's last pull. Drops those replicas, unless the device has got another reference to one. */
void lent_arrays_unshare(const host_thread *self, remote *device);

#endif
