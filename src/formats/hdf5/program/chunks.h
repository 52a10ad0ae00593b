/* Fetches a variable's chunks for the parent. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_CHUNKS_H
#define SITU_FORMATS_HDF5_PROGRAM_CHUNKS_H

#include "formats/hdf5/program/selection.h"

/* Only the first chunk's failure is reported. A later one ends the run, since nobody may want it. */
situ_status chunks_fetch(const selection *chosen, const hdf5_request *request, uint8_t *area,
                         hdf5_reply *reply, situ_error *error);

#endif
