/*
 * The one set of nodes of this process, and the choice of their transport. It joins the MPI job that started
 * it. Otherwise it starts the nodes: as its children if all are on this machine, and else with mpiexec.
 */
#ifndef SITU_DEVICE_NODE_JOB_H
#define SITU_DEVICE_NODE_JOB_H

#include "device/backend.h"

/* A count of 0 means one node for each host, or for each other rank. The job ends with the set or the
 * process. */
device_opener device_open_node;

#endif
