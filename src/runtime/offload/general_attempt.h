/* One entry into a loop that is no nest, which workers may run as a general loop (runtime/loops). */
#ifndef SITU_RUNTIME_OFFLOAD_GENERAL_ATTEMPT_H
#define SITU_RUNTIME_OFFLOAD_GENERAL_ATTEMPT_H

#include "runtime/offload/attempt.h"

typedef struct {
    bool is_judged;   /* the attempt has a new outcome; otherwise the nest's stands */
    bool is_pending;  /* there is none yet, since the host first runs an iteration */
    bool is_repeated; /* the loop is to be offered again after each iteration */
    bool is_hopeless; /* no later entry can do better */
    jint skips;       /* if not 0, in place of the usual number */
} general_verdict;

/* The attempt's frame is released. `distance` is from the loop's counter to its bound, or 0. */
situ_status general_attempt_make(attempt *self, int64_t distance, general_verdict *out);

/* Whether the devices take general loops, and this one has no obstacle in its own code. */
bool general_attempt_is_possible(attempt *self);

#endif
