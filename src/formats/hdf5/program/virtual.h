/* A virtual dataset is put together from *sources*, which are parts of other datasets, mostly in other files.
 */
#ifndef SITU_FORMATS_HDF5_PROGRAM_VIRTUAL_H
#define SITU_FORMATS_HDF5_PROGRAM_VIRTUAL_H

#include "formats/hdf5/program/file.h"

/*
 * The library gives fill values for a source that it cannot open, so each is tried here: SITU_UNSUPPORTED
 * names one that is missing or would be refused. `chunk` gets the first source's chunks, if it has any, at
 * its end.
 */
situ_status virtual_check(const hdf5_file *file, hid_t creation, size_t rank, uint64_t *chunk,
                          situ_error *error);

#endif
