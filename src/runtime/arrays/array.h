/*
 * A resident array: elements that lie on the devices, in a file, or both, and that the host reaches through a
 * cache of the array's own.
 *
 * An allocated array has shards. A file's array has none if the devices can read files; DPUs cannot, so there
 * it is loaded into shards, and the host's writes go to both. Shards hold elements in the file's form.
 * A path with "{node}" in it names any number of files, and on a cpu or node the mapping of each is a shard.
 *
 * One thread uses an array at a time. It must not hold the session's lock, which is taken when a device is
 * needed. The host_thread of each call gives the thread and takes the error, which names the array.
 */
#ifndef SITU_RUNTIME_ARRAYS_ARRAY_H
#define SITU_RUNTIME_ARRAYS_ARRAY_H

#include "runtime/arrays/counted_cache.h"
#include "runtime/arrays/elements/shape.h"
#include "runtime/arrays/files/draft.h"
#include "runtime/arrays/stores/heap_blocks.h"

typedef struct common_cache common_cache; /* common.h */

/* loaded.h */
typedef struct {
    uint8_t *agreed;  /* the elements as the DPUs and the file last agreed on them; NULL until needed */
    uint64_t digest;  /* of those that were loaded */
    uint64_t version; /* of the common cache, when the DPUs last had all writes */
    bool is_ahead;    /* a loop may have written what the file lacks */
} loaded_state;

typedef struct {
    char *name;
    element_type type;
    array_shape shape;
    array_file *file;     /* or NULL; of shard files, the first */
    uint64_t file_offset; /* of the first element; in an archive it has no alignment */
    bool in_archive;
    /* In the order of their rows. Files lie on any devices, and may be empty. Otherwise shard N is on device
     * N, and all but the last are of one size. */
    array_shard *shards;
    size_t shard_count;
    extent_list extents;
    draft *draft; /* of a created array; the caller ends it */

    /* The rest is the array's own. */
    file_part_list parts;
    bool shards_are_files;
    counted_cache own;    /* of all the elements' bytes */
    common_cache *common; /* or NULL */
    loaded_state loaded;
    bool was_written, needs_sync;
    const host_thread *user;
} resident_array;

/* Each maker uses those that it needs. */
typedef struct {
    const char *path;
    const char *member; /* of a .npz file; NULL stands for the only one */
    const uint64_t *dimensions;
    size_t rank;
    uint64_t offset_bytes;
} array_source;

/* Of a raw file, the whole is the elements; of a raw part, they start at the offset and may end anywhere. */
typedef enum { ARRAY_ALLOCATED, ARRAY_CREATED, ARRAY_RAW, ARRAY_RAW_PART, ARRAY_OPENED } array_origin;

/* The array is not used until it is loaded, so that writes to its file can be completed in between. */
situ_status array_make(const host_thread *self, element_type type, array_origin origin,
                       const array_source *source, resident_array **out);
situ_status array_load(const host_thread *self, resident_array *array);

/* This one needs no loading. */
situ_status array_allocate(const host_thread *self, element_type type, const uint64_t *dimensions,
                           size_t rank, resident_array **out);

/* Whether both are the same elements of one file, read in the same way. */
bool array_is_same(const resident_array *one, const resident_array *other);

/* Whether they share a stored byte, under whatever names. Allocated arrays share none. */
bool array_overlaps(const resident_array *one, const resident_array *other);

/*
 * Arrays that overlap share a cache while any of them may be written: the first is given itself as `other`,
 * and the rest one that has it. The last that is left may go back to its own. Their writes are complete
 * beforehand.
 */
situ_status array_share(const host_thread *self, resident_array *array, resident_array *other);
situ_status array_unshare(const host_thread *self, resident_array *array);

/* Makes the writes durable. The array is gone even if that fails. */
situ_status array_close(const host_thread *self, resident_array *array);

/* Positions count elements as they are stored, and the caller checks them. Values are a Java type's bits. */
situ_status array_get(const host_thread *self, resident_array *array, uint64_t position, uint64_t *bits);
situ_status array_set(const host_thread *self, resident_array *array, uint64_t position, uint64_t bits);

typedef struct {
    uint64_t position, bits;
} array_assignment;

/* Many writes through the cache, whose values the caller has checked: a list, or those of a run marked 1. */
situ_status array_set_each(const host_thread *self, resident_array *array, const array_assignment *writes,
                           size_t count);
situ_status array_set_marked(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                             const void *values, const uint8_t *marks);

/* Runs of elements of the array's Java type. These go round the cache. */
situ_status array_read(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                       void *to);
situ_status array_write(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                        const void *from);

enum { ARRAY_PEEK_BYTES = 2048 };

/* Copies such a run, of at most that size, if reading it would be nothing but hits. The caller counts those
 * that it makes. */
bool array_peek(const resident_array *array, uint64_t position, size_t count, void *to);

/* Completes the pending writes, as far as the file if there is one. */
situ_status array_fence(const host_thread *self, resident_array *array);

/* A fence that also waits until the writes are on the disk. */
situ_status array_sync(const host_thread *self, resident_array *array);

/*
 * Prepares for code on the devices to use the shards, or else the file: completes the pending writes and, if
 * that code may write, checks that it is allowed to and empties the cache. Once all of the code's arrays are
 * lent, the second follows for those that it may write.
 */
situ_status array_lease(const host_thread *self, resident_array *array, bool writes);
situ_status array_expect_writes(const host_thread *self, resident_array *array);

#endif
