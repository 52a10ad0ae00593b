/* Deals a loop's next iterations out to workers. */
#ifndef SITU_RUNTIME_LOOPS_SHARES_H
#define SITU_RUNTIME_LOOPS_SHARES_H

#include "runtime/loops/round.h"

/* The values that the counter is expected to take from here on. */
typedef struct {
    int64_t first, end;
} expected_counter;

/* The device that the next iteration is likely to need. */
uint32_t shares_likely_device(const loop_round *round, expected_counter counter, uint32_t otherwise);

situ_status shares_deal_one(const host_thread *self, loop_round *round, uint32_t device,
                            uint64_t most_iterations);

/* Leaves no shares if the arrays that the loop writes cannot be cut, or there is too little to deal. */
situ_status shares_deal_many(const host_thread *self, loop_round *round, expected_counter counter);

#endif
