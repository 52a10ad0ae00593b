/* Starts nodes with mpiexec, as a child of this process, and makes this process their rank 0. */
#ifndef SITU_DEVICE_NODE_LAUNCHER_H
#define SITU_DEVICE_NODE_LAUNCHER_H

#include "device/node/hosts.h"
#include "device/node/mpi.h"

typedef struct node_launcher node_launcher;

/* Gets what Open MPI has said, with a space before each line and no line breaks. */
typedef void launcher_reporter(const char *said);

/*
 * From here until it is stopped, the end of the job is reported and ends this process: MPI can neither go on
 * without a rank nor return from a call that waits for it.
 */
situ_status launcher_start(const node_hosts *hosts, const char *node_program, launcher_reporter *report_loss,
                           node_launcher **out, situ_error *error);

/* Calls `join` in the environment that mpiexec gave to rank 0. */
node_transport *launcher_join(node_launcher *self, node_mpi_joiner *join);

/* Waits until all processes are gone. Unless the ranks have finished with MPI, they are killed. */
void launcher_stop(node_launcher *self, bool finished);

#endif
