/* Answers the requests of formats/hdf5/protocol.h, and keeps the latest files open. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_SERVER_H
#define SITU_FORMATS_HDF5_PROGRAM_SERVER_H

#include "formats/hdf5/child.h"

/* The reply starts zeroed. */
situ_status server_answer(const hdf5_question *question, hdf5_reply *reply, situ_error *error);

void server_close_file(uint64_t number);

#endif
