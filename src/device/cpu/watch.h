/* Runs the workers of one launch (vm/cpu/loop_protocol.h), beside a thread that watches them. */
#ifndef SITU_DEVICE_CPU_WATCH_H
#define SITU_DEVICE_CPU_WATCH_H

#include "base/workers.h"
#include "device/files/mappings.h"

typedef struct {
    void (*launch)(void);
    _Atomic uint32_t *tick;
} watched_worker;

/* The pool has a thread more than there are workers. */
situ_status watch_launch(workers *pool, file_mappings *mappings, const watched_worker *launched, size_t count,
                         situ_error *error);

#endif
