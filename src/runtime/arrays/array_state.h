/* The insides of a resident array, which only the files of this folder see. */
#ifndef SITU_RUNTIME_ARRAYS_ARRAY_STATE_H
#define SITU_RUNTIME_ARRAYS_ARRAY_STATE_H

#include "runtime/arrays/common_cache.h"
#include "runtime/arrays/files/draft.h"

struct resident_array {
    char *name;
    element_type type;
    array_shape shape;
    array_store *store;
    draft *draft;            /* or NULL */
    counted_cache own;       /* of all the elements' bytes */
    common_member common;    /* its cache, if it has one, is used in place of `own` */
    bool was_written;        /* and its store is durable */
    bool needs_sync;         /* it was written since the last one */
    uint64_t serial;         /* given with its cache, and to no other array */
    const host_thread *user; /* for whom the cache reaches the store, during a call */

    /* A reshaped array has only a name, a type, a shape and a store, and is on its original's list. */
    struct resident_array *original, *next_reshaped;
};

static inline const struct resident_array *original_of(const struct resident_array *array)
{
    return array->original ? array->original : array;
}

/* Gives the array its own cache, over its store. */
situ_status array_start_cache(const host_thread *self, struct resident_array *array);

static inline counted_cache *array_cache(const struct resident_array *array)
{
    return array->common.cache ? &array->common.cache->cached : (counted_cache *)&array->own;
}

/* Ends a call that set `user`: reports the cache's counts, and names the array in a failure. */
situ_status array_end_call(const host_thread *self, struct resident_array *array, situ_status status);

/* Precedes a write by the host or by a loop. */
situ_status array_announce_write(const host_thread *self, struct resident_array *array);

#endif
