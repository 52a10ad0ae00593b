/* Serves what workers ask for during a round. */
#ifndef SITU_RUNTIME_LOOPS_REQUESTS_H
#define SITU_RUNTIME_LOOPS_REQUESTS_H

#include "runtime/loops/round.h"

extern const request_handlers worker_request_handlers;

#endif
