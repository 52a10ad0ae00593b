/*
 * A resident array: elements that lie in a store (stores/store.h), and that the host reaches through a cache.
 * lifetime.h makes and closes one, access.h reads and writes it, and consistency.h completes its writes.
 *
 * One thread uses an array at a time. It must not hold the session's lock, which is taken when a device is
 * needed. Errors name the array.
 */
#ifndef SITU_RUNTIME_ARRAYS_ARRAY_H
#define SITU_RUNTIME_ARRAYS_ARRAY_H

#include "runtime/arrays/files/draft.h"
#include "runtime/arrays/stores/store.h"

typedef struct resident_array resident_array;

/* "IntArray[3, 4]", "IntArray 'a.npy'" or "IntArray 'a.npz' (x)". */
const char *array_name(const resident_array *array);
element_type array_element_type(const resident_array *array);
const array_shape *array_shape_of(const resident_array *array);

/* Code on the devices may use it only while the array is leased (consistency.h). */
array_store *array_store_of(const resident_array *array);

/* No two arrays have the same. It changes when the cache forgets, as before a loop that writes the array. */
uint64_t array_cache_version(const resident_array *array);

/* Of a created array, or else NULL. The caller ends it. */
draft *array_draft(const resident_array *array);

/* Whether both are the same elements of the same files, read in the same way. */
bool array_is_same(const resident_array *one, const resident_array *other);

/* Whether they share a stored byte, under whatever names. Allocated arrays share only by reshaping. */
bool array_overlaps(const resident_array *one, const resident_array *other);

#endif
