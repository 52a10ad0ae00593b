/* The library never checks that a chunk decodes to its full size, so one that is cut short would give
 * garbage. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_CUTS_H
#define SITU_FORMATS_HDF5_PROGRAM_CUTS_H

#include "formats/hdf5/program/selection.h"

/* Gives the library the filter LZF. */
bool cuts_start(void);

/* Comes before the library decodes a chunk, or a block. `room` has the size of the result, and is
 * overwritten. */
situ_status cuts_check(const selection *chosen, const hsize_t *start, uint64_t stored_bytes, uint8_t *room,
                       size_t room_bytes, situ_error *error);

#endif
