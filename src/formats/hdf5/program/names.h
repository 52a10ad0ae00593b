/* The names of a file's variables. Those of NetCDF are not always the paths of their datasets. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_NAMES_H
#define SITU_FORMATS_HDF5_PROGRAM_NAMES_H

#include "formats/hdf5/program/dimensions.h"

typedef struct {
    const char *name, *path;
    const char *external; /* if an external link is in the way, its target, and then there is no dataset */
    hid_t dataset;
    dataset_role role;
} named_dataset;

/* Fills in the file's `names` and `coordinates`. */
situ_status names_list(hdf5_file *file, situ_error *error);

/* The caller closes the dataset, also after a failure. */
situ_status names_open(hdf5_file *file, const char *name, arena *memory, named_dataset *out,
                       situ_error *error);

#endif
