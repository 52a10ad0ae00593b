/* Devices that run native code in this process, each with its own memory, stack and copy of the code. */
#ifndef SITU_DEVICE_CPU_H
#define SITU_DEVICE_CPU_H

#include "device/backend.h"

device_opener device_open_cpu;

/* Where a global symbol of the code that was loaded lies, on one device of a set of cpus. */
situ_status cpu_device_symbol(device_set *set, uint32_t device, const char *symbol, uint64_t *out,
                              situ_error *error);

#endif
