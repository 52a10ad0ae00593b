/* Runs a prepared job, with the effect of running its iterations in order. */
#ifndef SITU_RUNTIME_OFFLOAD_PASSES_H
#define SITU_RUNTIME_OFFLOAD_PASSES_H

#include "runtime/offload/job.h"

/* The iterations before the job's `limit` have then run. Gives the carried variables as they are there. */
situ_status passes_run(nest_job *self, uint64_t *variables);

#endif
