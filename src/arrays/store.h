/* What lies behind an array's cache: its shards, its file, or both. Addresses count the elements' bytes. */
#ifndef SITU_ARRAYS_STORE_H
#define SITU_ARRAYS_STORE_H

#include "arrays/array.h"

/* It has one target, and acts for the array's `user`. */
cache_transport store_transport(resident_array *array);

/* Copy all elements from the file to the shards, and back. */
situ_status store_load(const actor *self, resident_array *array);
situ_status store_save(const actor *self, resident_array *array);

#endif
