/* An object's attributes. Those that are neither numbers nor texts count as absent. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_ATTRIBUTES_H
#define SITU_FORMATS_HDF5_PROGRAM_ATTRIBUTES_H

#include "formats/hdf5/program/library.h"

/* If it is absent, `out` has no name and no values. */
situ_status attributes_find(hid_t object, const char *name, arena *memory, attribute *out, situ_error *error);

/* The first text of an attribute, or "". */
situ_status attributes_find_text(hid_t object, const char *name, arena *memory, const char **out,
                                 situ_error *error);

/* Gives the variable those that are meant for users. */
situ_status attributes_describe(hid_t object, bool is_netcdf, bool is_scale, arena *memory, variable *out,
                                situ_error *error);

#endif
