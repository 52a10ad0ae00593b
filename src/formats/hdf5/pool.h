/* The children that all of a process's HDF5 datasets share. Any thread may call. */
#ifndef SITU_FORMATS_HDF5_POOL_H
#define SITU_FORMATS_HDF5_POOL_H

#include "formats/hdf5/child.h"

/* The children that were asked about a file, a bit for each. It starts as 0, and only the pool touches it. */
typedef uint32_t hdf5_child_set;

/* A reply that tells of a failure becomes the error. */
situ_status hdf5_pool_ask(const hdf5_question *question, int shared_memory, hdf5_child_set *asked,
                          hdf5_reply *reply, situ_error *error);

void hdf5_pool_close_file(uint64_t file, hdf5_child_set asked);

#endif
