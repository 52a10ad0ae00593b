/* Where the options put the nodes: node N is on host N modulo their number. */
#ifndef SITU_DEVICE_NODE_HOSTS_H
#define SITU_DEVICE_NODE_HOSTS_H

#include "base/arena.h"
#include "device/device.h"
#include "device/node/transport.h"

typedef struct {
    const char *list; /* as it was given */
    const char *names[NODE_LIMIT];
    uint32_t name_count;
    uint32_t node_count;
} node_hosts;

/* The names lie in the arena. */
situ_status node_hosts_parse(const device_options *options, arena *memory, node_hosts *out,
                             situ_error *error);

/* Whether each of them is this machine. It may have to look names up. */
bool node_hosts_are_local(const node_hosts *hosts);

#endif
