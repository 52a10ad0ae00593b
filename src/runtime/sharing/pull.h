/* Carries a device's changes in watched objects to the host. */
#ifndef SITU_RUNTIME_SHARING_PULL_H
#define SITU_RUNTIME_SHARING_PULL_H

#include "runtime/core/remote.h"

/* For each list that is_written. It takes no room on the device, so the device does not collect. */
situ_status pull_lists(const host_thread *self, remote *device);

#endif
