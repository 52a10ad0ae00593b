/* What must hold of the objects that are added to an image, before a worker may use them. */
#ifndef SITU_RUNTIME_LOOPS_ADDITIONS_H
#define SITU_RUNTIME_LOOPS_ADDITIONS_H

#include "runtime/loops/image.h"

/* Fails if the image has an object through which another thread may synchronise. */
situ_status additions_check_threads(const host_thread *self, const loop_image *image);

/* During a round. `resident_count` is that of the image's arrays that have views. */
situ_status additions_send(const host_thread *self, loop_image *image, size_t resident_count);

#endif
