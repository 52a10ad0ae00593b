/* Runs the items of a job on all cores. Any number of threads may run jobs on one pool at once. */
#ifndef SITU_BASE_WORKERS_H
#define SITU_BASE_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct workers workers;
typedef void worker_task(void *context, size_t item);

/* The cores that this thread may use. */
unsigned workers_core_count(void);

/*
 * `threads` counts the caller; 0 means one for each core. NULL if memory runs out. Threads start on demand.
 */
workers *workers_create(unsigned threads);
void workers_destroy(workers *pool);

/*
 * Calls the task for items 0 to count - 1 and returns when all are done. The calling thread takes items too.
 */
void workers_run(workers *pool, size_t count, worker_task *task, void *context);

/* The same for a task that may fail. It gives the error of the lowest such item, and may skip those after. */
typedef situ_status fallible_task(void *context, size_t item, situ_error *error);
situ_status workers_try(workers *pool, size_t count, fallible_task *task, void *context, situ_error *error);

/* Starts a thread that takes no signals and is never joined. False if the system gives none. */
bool workers_start_background(void *(*body)(void *unused));

#endif
