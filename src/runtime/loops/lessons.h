/* A *lesson* is an answer that a worker gets with its task, so that it need not stop to ask. */
#ifndef SITU_RUNTIME_LOOPS_LESSONS_H
#define SITU_RUNTIME_LOOPS_LESSONS_H

#include "runtime/loops/general_loop.h"
#include "runtime/loops/pool.h"

/* For a question whose answer is no object. These find the answer, or compile the code, and keep it as a
 * lesson. */
situ_status lessons_prepare(const host_thread *self, general_loop *loop, uint32_t key);
situ_status lessons_answer(const host_thread *self, general_loop *loop, remote *const *workers, size_t count,
                           uint32_t key);

/* Sends the workers the code that the loop is known to need. It may be in a batch (device/batch.h). */
situ_status lessons_install(const host_thread *self, general_loop *loop, const uint32_t *workers,
                            size_t count);

/* Appends those that the worker lacks, up to VM_LOOP_MOST_LESSONS, and takes them to be told. */
situ_status lessons_take(const host_thread *self, general_loop *loop, uint32_t worker, lesson_list *out);

#endif
