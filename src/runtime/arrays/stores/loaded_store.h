/*
 * The store of an array in files, for DPUs, which cannot read files: a copy in their heaps over another
 * store.
 */
#ifndef SITU_RUNTIME_ARRAYS_STORES_LOADED_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_LOADED_STORE_H

#include "runtime/arrays/stores/store.h"

/*
 * `files` is a store with at least one element. For files that hold only zeros, `zeros` is a new heap store;
 * otherwise it is NULL, and store_load makes the copy. On success it owns both.
 */
situ_status loaded_store_create(array_store *files, array_store *zeros, array_store **out, situ_error *error);

#endif
