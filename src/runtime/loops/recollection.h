/* What a loop's far workers asked in earlier runs of the program. It is kept beside the code, on disk. */
#ifndef SITU_RUNTIME_LOOPS_RECOLLECTION_H
#define SITU_RUNTIME_LOOPS_RECOLLECTION_H

#include "runtime/loops/general_loop.h"
#include "runtime/loops/pool.h"

/* For a loop that was just compiled: prepares the answers as lessons and constants. It spoils the image. */
void recollection_replay(const host_thread *self, general_loop *loop, loop_image *image);

void recollection_note(const host_thread *self, general_loop *loop, uint32_t key);
void recollection_save(const host_thread *self, general_loop *loop);

#endif
