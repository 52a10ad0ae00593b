/*
 * Arrays that overlap, once one is written, use a common cache in place of their own. It holds the bytes of
 * their files, each file once, so on the host they cannot disagree. Copies on DPUs are brought up to date
 * only for a loop, and what a loop wrote there goes to the file before another array is used.
 *
 * One thread at a time uses all arrays of a common cache.
 */
#ifndef SITU_RUNTIME_ARRAYS_COMMON_CACHE_H
#define SITU_RUNTIME_ARRAYS_COMMON_CACHE_H

#include "base/table.h"
#include "runtime/arrays/array.h"

struct common_cache {
    counted_cache cached;
    file_part_list files; /* each whole */
    table file_numbers;   /* by identity, plus one */
    size_t array_count;
    uint64_t version;               /* rises with each write */
    VECTOR(resident_array *) ahead; /* whose DPUs may have writes that the file lacks */
};

/* The array leaves any other. With NULL it gets a new one. Its own writes are complete, or have failed. */
situ_status common_join(const host_thread *self, resident_array *array, common_cache *common);
void common_leave(resident_array *array);

/* Where a byte of the array's elements lies in the cache, and how many of them follow it there. Also gives
 * the file through which the cache reaches it. The range is empty if the byte has been cut off. */
byte_range common_locate(const resident_array *array, uint64_t offset, array_file **file);

/* Fails if a later open found that file of an array shorter. A write to it would fail the whole cache. */
situ_status common_check_size(const host_thread *self, const common_cache *common, const array_file *file);

/* Completes the writes of all arrays as far as the files, but not those that lie on that one's DPUs. */
situ_status common_complete(const host_thread *self, common_cache *common, const resident_array *except);

/* These precede a read or a write by the host, and a loop on the devices. */
situ_status common_prepare_access(const host_thread *self, common_cache *common, bool writes);
situ_status common_prepare_loop(const host_thread *self, resident_array *array);

/* A loop is about to write the array. */
situ_status common_expect_writes(const host_thread *self, resident_array *array);

#endif
