/* The relay as the host of its nodes, which passes their messages on. */
#ifndef SITU_DEVICE_NODE_PROGRAM_FORWARDING_H
#define SITU_DEVICE_NODE_PROGRAM_FORWARDING_H

#include "device/node/frame.h"

/* These two are for the thread that receives. The first comes before all else. */
situ_status forwarding_prepare(uint32_t node_count, situ_error *error);
situ_status forwarding_accept(const node_frame *frame, situ_error *error);

/* Starts the nodes, and returns when the host has dismissed them or they are lost. */
situ_status forwarding_run(const char *host_list, situ_error *error);

#endif
