/* The calls in a nest. */
#ifndef SITU_COMPILER_NESTS_LIFT_CALLS_H
#define SITU_COMPILER_NESTS_LIFT_CALLS_H

#include "compiler/nests/lift/lifter.h"

/* Lifts the current call. True if it is to be inlined: `helper` is then ready to lift the callee's body. */
bool lift_call(lifter *self, lifter *helper);

/* Once that body is lifted, takes its result. */
void lift_return_from(lifter *self, const lifter *helper);

/* True if using the class would run a static initialiser that the program could notice. */
bool lift_would_initialize(const lifter *self, java_class *class);

#endif
