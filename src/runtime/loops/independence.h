/* Whether a share of a loop's iterations has changed only what no other iteration can see. */
#ifndef SITU_RUNTIME_LOOPS_INDEPENDENCE_H
#define SITU_RUNTIME_LOOPS_INDEPENDENCE_H

#include "runtime/loops/round.h"

/* NULL if iterations may be tried side by side, and otherwise why not. */
const char *independence_of_locals(const general_loop *loop);

/* The same, for a share whose changes have been read. */
const char *independence_of_changes(const host_thread *self, const loop_round *round,
                                    const loop_share *share);

#endif
