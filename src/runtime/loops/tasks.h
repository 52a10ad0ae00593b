/* Tells a worker what to do in a round (vm/cpu/loop_protocol.h). */
#ifndef SITU_RUNTIME_LOOPS_TASKS_H
#define SITU_RUNTIME_LOOPS_TASKS_H

#include "runtime/loops/round.h"

/* With the image, the views and the lessons that go with it. */
situ_status tasks_send(const host_thread *self, const loop_round *round, const loop_share *share);

/* As in the view of that array, which the loop writes. */
int64_t tasks_positions_per_count(const loop_round *round, size_t number);

#endif
