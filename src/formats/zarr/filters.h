/* Undoes what was done to a chunk's elements before they became bytes. */
#ifndef SITU_FORMATS_ZARR_FILTERS_H
#define SITU_FORMATS_ZARR_FILTERS_H

#include "formats/zarr/layout.h"

/* In place. It may use the spare buffer. */
situ_status zarr_filters_undo(const zarr_layout *layout, uint8_t *chunk, size_t chunk_bytes,
                              byte_buffer *spare, situ_error *error);

#endif
