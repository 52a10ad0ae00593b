/* The objects that a loop's code asks for: literals, classes, static fields. They are roots of its state. */
#ifndef SITU_RUNTIME_LOOPS_CONSTANTS_H
#define SITU_RUNTIME_LOOPS_CONSTANTS_H

#include "runtime/loops/general_loop.h"
#include "runtime/loops/pool.h"

/* Whether the answer to the question is a reference. */
bool constants_are_asked(const host_thread *self, uint32_t key);

/* SITU_UNSUPPORTED if it is the application's and has yet to be, since that must happen in its turn. */
situ_status constants_initialize(const host_thread *self, const general_loop *loop, java_class *class);

/* From now on each run of the loop starts with that object. */
situ_status constants_remember(const host_thread *self, general_loop *loop, uint32_t key);
bool constants_are_remembered(const general_loop *loop, uint32_t key);

situ_status constants_add(const host_thread *self, loop_image *image, uint32_t key, vm_ref *out);

#endif
