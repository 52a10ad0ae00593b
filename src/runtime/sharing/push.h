/* Carries the host's changes in watched objects to a device. */
#ifndef SITU_RUNTIME_SHARING_PUSH_H
#define SITU_RUNTIME_SHARING_PUSH_H

#include "runtime/marshal/watchlists.h"

/* The device has no changes of its own in the list. */
situ_status push_list(const host_thread *self, remote *device, watchlist *list);

situ_status push_all(const host_thread *self, remote *device);

#endif
