/* How libhdf5 gets at files. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_DRIVER_H
#define SITU_FORMATS_HDF5_PROGRAM_DRIVER_H

#include "formats/hdf5/program/library.h"

bool driver_start(void);

/* Starts a request about the dataset of that number. No two datasets share what the library has cached. */
void driver_begin(uint64_t file);

/* The descriptor stays the caller's. With -1, the path is opened. */
hid_t driver_open(const char *path, int descriptor);

/* Names a file that the library has failed to open, or opened and dropped, since driver_watch; else NULL. */
void driver_watch(void);
const char *driver_missing_file(void);

size_t driver_open_count(void);

#endif
