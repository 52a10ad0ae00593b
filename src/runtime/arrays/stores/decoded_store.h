/* A read-only array that is decoded where its files lie. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_DECODED_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_DECODED_STORE_H

#include "runtime/arrays/stores/store.h"

/* It takes over the files, which have a description. */
situ_status decoded_store_create(const array_shape *shape, file_set *files, array_store **out,
                                 situ_error *error);

#endif
