/* Room on the disk for decoded data. */
#ifndef SITU_FORMATS_SOURCE_SCRATCH_H
#define SITU_FORMATS_SOURCE_SCRATCH_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* An empty file in $TMPDIR or else /var/tmp. It has no name, so it goes with its descriptor. */
situ_status scratch_open(int *descriptor, situ_error *error);

/* What may still be written to such a file: up to half of the free space, and none on a disk in memory. */
uint64_t scratch_room_bytes(int descriptor);

situ_status scratch_write(int descriptor, uint64_t offset, const void *from, size_t size_bytes,
                          situ_error *error);

#endif
