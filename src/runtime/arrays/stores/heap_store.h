/* The store of an allocated array: shards in the heaps of the devices. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_HEAP_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_HEAP_STORE_H

#include "runtime/arrays/stores/store.h"

/* It holds zeros. SITU_LIMIT tells that it does not fit, and what would help. It takes the session's lock. */
situ_status heap_store_create(const host_thread *self, const array_shape *shape, array_store **out);

#endif
