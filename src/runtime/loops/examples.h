/* Shows the compiler the objects with which a loop is entered (compiler/methods/examples.h). */
#ifndef SITU_RUNTIME_LOOPS_EXAMPLES_H
#define SITU_RUNTIME_LOOPS_EXAMPLES_H

#include "runtime/core/session.h"
#include "runtime/loops/general_loop.h"

/* Compiles the entry of an outlined loop, for locals like these. */
situ_status examples_compile(const host_thread *self, general_loop *loop, const java_question *entry,
                             jobjectArray references);

/* False if a local has another class than the entry was compiled for. The next will then not rely on that
 * one. */
bool examples_still_hold(const host_thread *self, general_loop *loop, jobjectArray references);

#endif
