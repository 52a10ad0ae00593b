/*
 * The copy of a file that DPUs hold. They do not tell what a loop wrote, and other processes may be writing
 * the rest of the file. So from the first write on, the host keeps the elements as the DPUs and the file last
 * agreed on them. What differs from those on the DPUs was written by a loop; what differs in the file, by
 * someone else.
 *
 * These do nothing for an array that has no such copy.
 */
#ifndef SITU_RUNTIME_ARRAYS_STORES_LOADED_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_LOADED_STORE_H

#include "runtime/arrays/array.h"

bool loaded_is_used(const resident_array *array);

/* The shards are there, and hold zeros. So does the file of the first. */
situ_status loaded_start_with_zeros(const host_thread *self, resident_array *array);
situ_status loaded_start_from_file(const host_thread *self, resident_array *array);

/* Gives the DPUs what has changed in the file, after saving what they have. It precedes the first write. */
situ_status loaded_refresh(const host_thread *self, resident_array *array);

/* Writes the elements that loops have changed. */
situ_status loaded_save(const host_thread *self, resident_array *array);

#endif
