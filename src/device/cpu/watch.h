/* Runs the workers of one launch (vm/cpu/loop_protocol.h), beside a thread that watches them. */
#ifndef SITU_DEVICE_CPU_WATCH_H
#define SITU_DEVICE_CPU_WATCH_H

#include "base/workers.h"

typedef void watched_step(void *context, size_t item);

/* As workers_run, but now and then calls `tick` for each item. The pool has a thread more than there are
 * items. */
void watch_run(workers *pool, size_t count, watched_step *launch, watched_step *tick, void *context);

#endif
