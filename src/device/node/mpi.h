/* The transport over MPI is in a library of its own, so that only a run that needs MPI loads it. */
#ifndef SITU_DEVICE_NODE_MPI_H
#define SITU_DEVICE_NODE_MPI_H

#include "device/node/transport.h"

/* Joins the MPI job of this process, once. NULL if it cannot. */
typedef node_transport *node_mpi_joiner(void);
__attribute__((visibility("default"))) node_mpi_joiner situ_mpi_join;

#define NODE_MPI_FROM_PROGRAM "$ORIGIN/../lib/situ/libsitu-mpi.so"

/* The loader takes "$ORIGIN" in the path for the folder of the file that this code is linked into. */
situ_status node_mpi_load(const char *path, node_mpi_joiner **out, situ_error *error);

#endif
