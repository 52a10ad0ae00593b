/* An array's attributes and the names of its dimensions, as xarray has them before it decodes. */
#ifndef SITU_FORMATS_ZARR_ATTRIBUTES_H
#define SITU_FORMATS_ZARR_ATTRIBUTES_H

#include "formats/zarr/json.h"
#include "formats/zarr/layout.h"

/* `attributes` may be NULL. SITU_UNSUPPORTED if the `_FillValue` cannot be understood. */
situ_status zarr_attributes_read(const json_t *attributes, const zarr_layout *layout, arena *memory,
                                 variable *out, situ_error *error);

/* The variable must have its rank. */
situ_status zarr_dimension_names_read(const json_t *metadata, const json_t *attributes, arena *memory,
                                      variable *out, situ_error *error);

#endif
