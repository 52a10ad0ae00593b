/*
 * The cache that arrays use in place of their own if they overlap and one of them is written. One thread at
 * a time uses all arrays of a common cache.
 */
#ifndef SITU_RUNTIME_ARRAYS_COMMON_CACHE_H
#define SITU_RUNTIME_ARRAYS_COMMON_CACHE_H

#include "base/table.h"
#include "runtime/arrays/counted_cache.h"
#include "runtime/arrays/stores/store.h"

typedef struct {
    counted_cache cached;
    file_part_list files; /* each whole */
    table file_numbers;   /* by identity, plus one */
    size_t member_count;
    uint64_t version;            /* rises with each write */
    VECTOR(array_store *) ahead; /* that may have writes of loops which the files lack */
} common_cache;

/* An array's place in a common cache. */
typedef struct {
    common_cache *cache; /* NULL while it is in none */
    array_store *store;
    uint64_t version; /* of the cache, when the store last had all writes */
} common_member;

/* The array leaves any other. With NULL it gets a new one. Its own writes are complete, or have failed. */
situ_status common_join(const host_thread *self, common_member *member, array_store *store,
                        common_cache *common);
void common_leave(common_member *member);

/*
 * Where a byte of the array's elements lies in the cache, and how many of them follow it there. Also gives
 * the file through which the cache reaches it. The range is empty if the byte has been cut off.
 */
byte_range common_locate(const common_member *member, uint64_t offset, array_file **file);

/* Fails if a later open found that file of an array shorter. A write to it would fail the whole cache. */
situ_status common_check_size(const host_thread *self, const common_cache *common, const array_file *file);

/* Completes the writes of all arrays as far as the files, but not those that loops made in that one store. */
situ_status common_complete(const host_thread *self, common_cache *common, const array_store *except);

/* Tells the store if it has missed writes. Those are complete. */
situ_status common_catch_up(const host_thread *self, common_member *member);

/* These precede a read or a write by the host, and a loop on the devices. */
situ_status common_prepare_access(const host_thread *self, common_cache *common, bool writes);
situ_status common_prepare_loop(const host_thread *self, common_member *member);

/* A loop is about to write the array. */
situ_status common_expect_writes(const host_thread *self, common_member *member);

#endif
