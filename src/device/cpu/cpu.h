/* Devices that run native code in this process, each with its own memory, stack and copy of the code. */
#ifndef SITU_DEVICE_CPU_CPU_H
#define SITU_DEVICE_CPU_CPU_H

#include "device/backend.h"

device_opener device_open_cpu;

uint64_t cpu_default_memory_bytes(void);

#endif
