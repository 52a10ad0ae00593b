/*
 * A resident array: elements that lie on the devices, in a file, or both, and that the host reaches through a
 * cache of the array's own.
 *
 * An allocated array has shards. A file's array has none if the devices can read files; DPUs cannot, so there
 * it is loaded into shards, and the host's writes go to both. Shards hold elements in the file's form.
 * A path with "{node}" in it names a file for each device, and on a cpu or node its mapping is the shard.
 *
 * One thread uses an array at a time. It must not hold the session's lock, which is taken when a device is
 * needed. The actor of each call gives the thread and takes the error, which names the array.
 */
#ifndef SITU_ARRAYS_ARRAY_H
#define SITU_ARRAYS_ARRAY_H

#include "arrays/extents.h"
#include "arrays/shape.h"
#include "arrays/shards.h"
#include "cache/cache.h"

typedef struct {
    char *name;
    element_type type;
    array_shape shape;
    array_file *file;     /* or NULL; of shard files, the first */
    uint64_t file_offset; /* of the first element; in an archive it has no alignment */
    bool in_archive;
    array_shard *shards; /* shard N is on device N; unless they are files, all but the last are of one size */
    size_t shard_count;

    /* The rest is the array's own. */
    part_list parts;
    extent_list extents;
    bool shards_are_files;
    cache *cache;
    cache_segment segment; /* all of the elements' bytes */
    uint64_t reported_hits, reported_misses;
    cache_counters recorded; /* what the report has of the cache's */
    bool file_is_stale;      /* code on the devices may have written the shards */
    bool needs_sync;
    const actor *user;
} resident_array;

situ_status array_allocate(const actor *self, element_type type, const uint64_t *dimensions, size_t rank,
                           resident_array **out);
situ_status array_create(const actor *self, element_type type, const char *path, const uint64_t *dimensions,
                         size_t rank, resident_array **out);
situ_status array_open_raw(const actor *self, element_type type, const char *path, const uint64_t *dimensions,
                           size_t rank, resident_array **out);

/* A .npy file, or a member of a .npz file; NULL stands for the only one. */
situ_status array_open(const actor *self, element_type type, const char *path, const char *member,
                       resident_array **out);

/* Whether both are the same elements of one file, read in the same way. */
bool array_is_same(const resident_array *one, const resident_array *other);

/* Whether they share a stored byte, under whatever names. Allocated arrays share none. */
bool array_overlaps(const resident_array *one, const resident_array *other);

/* Makes the writes durable. The array is gone even if that fails. */
situ_status array_close(const actor *self, resident_array *array);

/* Positions count elements as they are stored, and the caller checks them. Values are a Java type's bits. */
situ_status array_get(const actor *self, resident_array *array, uint64_t position, uint64_t *bits);
situ_status array_set(const actor *self, resident_array *array, uint64_t position, uint64_t bits);

typedef struct {
    uint64_t position, bits;
} array_assignment;

/* Many writes through the cache, whose values the caller has checked: a list, or those of a run marked 1. */
situ_status array_set_each(const actor *self, resident_array *array, const array_assignment *writes,
                           size_t count);
situ_status array_set_marked(const actor *self, resident_array *array, uint64_t position, size_t count,
                             const void *values, const uint8_t *marks);

/* Runs of elements of the array's Java type. These go round the cache. */
situ_status array_read(const actor *self, resident_array *array, uint64_t position, size_t count, void *to);
situ_status array_write(const actor *self, resident_array *array, uint64_t position, size_t count,
                        const void *from);

/* Copies such a run if reading it would be nothing but hits. The caller counts those that it makes. */
bool array_peek(const resident_array *array, uint64_t position, size_t count, void *to);

/* Completes the pending writes, as far as the file if there is one. */
situ_status array_fence(const actor *self, resident_array *array);

/* A fence that also waits until the writes are on the disk. */
situ_status array_sync(const actor *self, resident_array *array);

/*
 * Prepares for code on the devices to use the shards, or else the file: completes the pending writes and, if
 * that code may write, checks that it is allowed to and empties the cache.
 */
situ_status array_lend(const actor *self, resident_array *array, bool writes);

#endif
