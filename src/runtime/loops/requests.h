/* Serves what workers ask for during a round. */
#ifndef SITU_RUNTIME_LOOPS_REQUESTS_H
#define SITU_RUNTIME_LOOPS_REQUESTS_H

#include "runtime/loops/round.h"

extern const request_handlers worker_request_handlers;

/* Fails if the image has objects that other threads may be using too. */
situ_status requests_check_threads(const host_thread *self, const loop_image *image);

#endif
