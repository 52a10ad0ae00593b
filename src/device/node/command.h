/* The command line and the environment of mpiexec for one run. */
#ifndef SITU_DEVICE_NODE_COMMAND_H
#define SITU_DEVICE_NODE_COMMAND_H

#include "base/arena.h"
#include "base/vector.h"
#include "device/node/hosts.h"

typedef VECTOR(const char *) node_texts;

typedef struct {
    arena memory;
    node_texts words, environment; /* the last of each is NULL */
    bool out_of_memory;
} node_command;

/* The command starts zeroed, and is released even after a failure. */
situ_status node_command_build(node_command *command, const node_hosts *hosts, const char *node_program,
                               situ_error *error);
void node_command_release(node_command *command);

#endif
