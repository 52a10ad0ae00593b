/* One launch of a kernel on several devices. */
#ifndef SITU_RUNTIME_OFFLOAD_ROUND_H
#define SITU_RUNTIME_OFFLOAD_ROUND_H

#include "runtime/offload/job.h"

/*
 * The pieces are on different devices. It runs them as far as the job's `limit`, may lower that, and adds
 * updates.
 */
situ_status round_run(nest_job *self, kernel_mode mode, const piece *const *pieces, size_t count);

#endif
