/* Reads an array's chunks. */
#ifndef SITU_FORMATS_ZARR_CHUNKS_H
#define SITU_FORMATS_ZARR_CHUNKS_H

#include "formats/zarr/shards.h"

typedef struct {
    zarr_layout layout;
    size_t chunk_bytes;
    zarr_checked_shards checked;
} zarr_array;

/* As a dataset's `read_chunk`. `folder` is "" or ends with a slash. Errors name the chunk's file. */
situ_status zarr_chunk_read(zarr_array *array, int root, const char *folder, const uint64_t *place,
                            chunk_workspace *room, uint8_t *to, situ_error *error);

/* The same, once the file of the chunk or of its shard is open. */
situ_status zarr_chunk_decode(zarr_array *array, const zarr_file *file, const uint64_t *place,
                              chunk_workspace *room, uint8_t *to, situ_error *error);

#endif
