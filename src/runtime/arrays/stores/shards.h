/* What stores have in common whose shards each lie at a fixed address of a device. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_SHARDS_H
#define SITU_RUNTIME_ARRAYS_STORES_SHARDS_H

#include "runtime/arrays/stores/store.h"
#include "runtime/core/transfer.h"

/* Adds a transfer for each shard that the run touches. False when memory runs out. */
bool shards_cut(const array_store *store, staged_run run, transfer_list *pieces);

/* The address that row 0 would have on the device that has those rows. */
uint64_t shards_address(const array_store *store, store_rows rows);

/* These two are operations. */
bool shards_have_rows(const array_store *store, uint32_t device, store_rows rows);
situ_status shards_move_staged(const host_thread *self, array_store *store, bool is_write,
                               const staged_run *runs, size_t count);

#endif
