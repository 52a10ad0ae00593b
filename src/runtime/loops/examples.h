/* Shows the compiler the objects with which a loop is entered (compiler/methods/examples.h). */
#ifndef SITU_RUNTIME_LOOPS_EXAMPLES_H
#define SITU_RUNTIME_LOOPS_EXAMPLES_H

#include "runtime/core/session.h"

/* Compiles the entry of an outlined loop, for locals like these. */
situ_status examples_compile(const host_thread *self, const java_question *entry, jobjectArray references);

#endif
