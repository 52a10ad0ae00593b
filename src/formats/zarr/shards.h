/* Finds a chunk in a shard, which is a file of chunks with an index. */
#ifndef SITU_FORMATS_ZARR_SHARDS_H
#define SITU_FORMATS_ZARR_SHARDS_H

#include <pthread.h>

#include "base/table.h"
#include "formats/zarr/files.h"
#include "formats/zarr/layout.h"

/* The shards of one array whose indexes had the right checksum. Threads share it. */
typedef struct {
    pthread_mutex_t lock;
    table files;
    size_t count;
} zarr_checked_shards;

#define ZARR_NO_CHECKED_SHARDS ((zarr_checked_shards){.lock = PTHREAD_MUTEX_INITIALIZER})

void zarr_checked_shards_clear(zarr_checked_shards *checked);

typedef struct {
    bool is_absent;
    uint64_t offset, size_bytes; /* within the file */
} zarr_extent;

/* `place` counts chunks in the whole array. */
situ_status zarr_shard_find(const zarr_layout *layout, zarr_checked_shards *checked, const zarr_file *file,
                            const uint64_t *place, zarr_extent *out, situ_error *error);

#endif
