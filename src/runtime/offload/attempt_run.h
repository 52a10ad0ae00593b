/* Decides where a loop runs this time, and runs what falls to the devices. */
#ifndef SITU_RUNTIME_OFFLOAD_ATTEMPT_RUN_H
#define SITU_RUNTIME_OFFLOAD_ATTEMPT_RUN_H

#include "runtime/offload/attempt.h"

/* The frame is bound. SITU_UNSUPPORTED says why no device can run the nest, which then had no effect. */
situ_status attempt_run(attempt *self);

#endif
