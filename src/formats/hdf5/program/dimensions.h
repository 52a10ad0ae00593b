/* HDF5's dimension scales, and the dimensions that NetCDF-4 makes of them. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_DIMENSIONS_H
#define SITU_FORMATS_HDF5_PROGRAM_DIMENSIONS_H

#include "formats/hdf5/program/file.h"

typedef enum {
    ROLE_DATA,
    ROLE_SCALE,
    ROLE_ONLY_DIMENSION, /* a scale that stands for a NetCDF dimension without a variable */
} dataset_role;

situ_status dimensions_role(hid_t dataset, arena *memory, dataset_role *out, situ_error *error);

/* Sets `is_netcdf`. */
situ_status dimensions_detect_netcdf(hdf5_file *file, situ_error *error);

/* Of a variable that has the dataset's shape: names the dimensions, and gives NetCDF's their full lengths. */
situ_status dimensions_describe(hdf5_file *file, const char *path, hid_t dataset, dataset_role role,
                                arena *memory, variable *out, situ_error *error);

#endif
