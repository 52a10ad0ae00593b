/*
 * A line on the terminal for work that takes long. It stands to the right of the cursor and is gone before
 * the work returns, so it never mixes with what the program prints. Every function takes NULL.
 */
#ifndef SITU_BASE_PROGRESS_H
#define SITU_BASE_PROGRESS_H

#include "base/counters.h"

typedef struct progress progress;

/* NULL if standard error is no terminal, or no thread is to be had. The counters must outlive it. */
progress *progress_create(const situ_counters *counters);
void progress_destroy(progress *self);

/* Shows nothing from now on, although other threads may still be at work. */
void progress_stop(progress *self);

/* These two enclose work, on any threads, and cost two atomic additions each. */
void progress_begin(progress *self);
void progress_end(progress *self);

/* Call this before printing in the middle of work. */
void progress_erase(progress *self);

#endif
