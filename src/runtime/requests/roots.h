/* Tells a device's collector what the host still needs. */
#ifndef SITU_RUNTIME_REQUESTS_ROOTS_H
#define SITU_RUNTIME_REQUESTS_ROOTS_H

#include "runtime/core/remote.h"

situ_status roots_serve(const host_thread *self, remote *device, uint32_t taken, bool is_last_try);

#endif
