/* The server's end of an ssh login (device/node/login.h), on standard input and output. */
#ifndef SITU_DEVICE_NODE_PROGRAM_RELAY_H
#define SITU_DEVICE_NODE_PROGRAM_RELAY_H

#include "base/error.h"

/* Does the host's task, and tells it of any failure. It fails itself only if it cannot hear or tell. */
situ_status relay_serve(situ_error *error);

#endif
