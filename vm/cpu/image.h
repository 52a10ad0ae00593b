/* The runtime for a cpu device, interpreter included, as one object file inside the host's library. */
#ifndef SITU_VM_CPU_IMAGE_H
#define SITU_VM_CPU_IMAGE_H

#include <stddef.h>

extern const unsigned char cpu_runtime_image[];
extern const size_t cpu_runtime_image_bytes;

#endif
