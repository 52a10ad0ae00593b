/* The store of a reshaped array: the bytes of another store, cut into other rows. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_RESHAPED_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_RESHAPED_STORE_H

#include "runtime/arrays/stores/store.h"

/* The original is loaded, has as many bytes as the shape, and outlives the new store. */
situ_status reshaped_store_create(array_store *original, const array_shape *shape, array_store **out,
                                  situ_error *error);

#endif
