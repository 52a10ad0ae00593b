/* How libhdf5 gets at files. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_DRIVER_H
#define SITU_FORMATS_HDF5_PROGRAM_DRIVER_H

#include "formats/hdf5/program/library.h"

bool driver_start(void);

/* Starts a request about the dataset of that number. No two datasets share what the library has cached. */
void driver_begin(uint64_t file);

/* The descriptor stays the caller's. With -1, the path is opened. */
hid_t driver_open(const char *path, int descriptor);

/* A file that the library has looked for in vain during this request, or NULL. */
const char *driver_missing_file(void);

#endif
