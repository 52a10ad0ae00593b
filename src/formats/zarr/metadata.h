/* Turns the JSON of an array into a variable and a layout. */
#ifndef SITU_FORMATS_ZARR_METADATA_H
#define SITU_FORMATS_ZARR_METADATA_H

#include "formats/zarr/json.h"
#include "formats/zarr/layout.h"

/*
 * Fills in all of the variable but its name and whether it is a coordinate. The layout is of no use if it has
 * a refusal. `attributes` may be NULL.
 */
situ_status zarr_metadata_read(int version, const json_t *metadata, const json_t *attributes, arena *memory,
                               variable *out, zarr_layout *layout, situ_error *error);

/* Fails if a group is of another version, or has an extension that must be understood. */
situ_status zarr_metadata_check_group(int version, const json_t *metadata, situ_error *error);

#endif
