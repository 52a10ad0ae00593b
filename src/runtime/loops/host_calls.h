/* Runs a method on the host for a worker. */
#ifndef SITU_RUNTIME_LOOPS_HOST_CALLS_H
#define SITU_RUNTIME_LOOPS_HOST_CALLS_H

#include "runtime/loops/round.h"

/* The handler of VM_REPLY_HOST_CALL. */
situ_status host_calls_serve(const host_thread *self, remote *const *workers, size_t count);

/* The arrays whose closing a worker has not waited for. Each of their views has a bit. */
situ_status host_calls_close(const host_thread *self, uint32_t views);

#endif
