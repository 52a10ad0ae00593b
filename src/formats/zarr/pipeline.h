/* Reads the lists of codecs in an array's metadata. */
#ifndef SITU_FORMATS_ZARR_PIPELINE_H
#define SITU_FORMATS_ZARR_PIPELINE_H

#include "formats/zarr/json.h"
#include "formats/zarr/layout.h"

/*
 * The layout must have its version, form, rank, and the shape of the grid's chunks. If those are shards, it
 * gets that of the chunks in them. SITU_UNSUPPORTED names a codec that is not read.
 */
situ_status zarr_pipeline_read(const json_t *metadata, zarr_layout *layout, situ_error *error);

/* For people, also of codecs that are not read. NULL when memory ends. */
const char *zarr_pipeline_names(int version, const json_t *metadata, arena *memory);

/* False unless the list has `rank` whole numbers, none below `least`. */
bool zarr_read_sizes(const json_t *list, size_t rank, uint64_t least, uint64_t *out);

#endif
