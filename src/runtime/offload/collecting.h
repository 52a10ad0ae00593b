/* The last step of a round: the slots that the whole pass has written come back, as the job's pending
 * updates. */
#ifndef SITU_RUNTIME_OFFLOAD_COLLECTING_H
#define SITU_RUNTIME_OFFLOAD_COLLECTING_H

#include "runtime/offload/launch_round.h"

/* It is called twice: early, in the batch of the launch, and again once the words are known. */
situ_status collecting_run(launch_round *self, bool is_early);

#endif
