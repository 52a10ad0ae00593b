/* The steps of a round (round.h), in their order. Before round_run, SITU_UNSUPPORTED says why the loop stays.
 */
#ifndef SITU_RUNTIME_LOOPS_ROUND_RUN_H
#define SITU_RUNTIME_LOOPS_ROUND_RUN_H

#include "runtime/loops/round.h"

/* Finds the loop's state, for a device that is likely to take part, and leases its arrays. */
situ_status loop_round_begin(const host_thread *self, loop_round *round, uint32_t device);

/* For the shares that the caller has added, of which those of one device are adjacent. */
situ_status loop_round_prepare(const host_thread *self, loop_round *round, uint64_t *unsent_bytes);

situ_status loop_round_run(const host_thread *self, loop_round *round);

/* It follows round_begin in any case. */
void loop_round_end(const host_thread *self, loop_round *round);

#endif
