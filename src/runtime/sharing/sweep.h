/* Stops watching objects that one side has dropped. */
#ifndef SITU_RUNTIME_SHARING_SWEEP_H
#define SITU_RUNTIME_SHARING_SWEEP_H

#include "runtime/marshal/watchlists.h"

/* Counts the work of comparing the list once. */
void sweep_note_work(remote *device, const watchlist *list);

/* Frees the watches that have been dropped. */
situ_status sweep_tidy(const host_thread *self, remote *device);

/* Before a call. If watching has cost more than finding the garbage would, finds it. */
situ_status sweep_if_due(const host_thread *self, remote *device);

/* Drops the replicas that a device's collection has not marked in the map at that address. */
situ_status sweep_unmarked(const host_thread *self, remote *device, uint32_t map_address);

#endif
