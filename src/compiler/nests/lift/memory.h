/* The arrays and objects that a nest uses. */
#ifndef SITU_COMPILER_NESTS_LIFT_MEMORY_H
#define SITU_COMPILER_NESTS_LIFT_MEMORY_H

#include "compiler/nests/lift/lifter.h"

/* Lifts the current instruction: a load, a store or arraylength. */
void lift_host_array(lifter *self);

/* False if the method is not one of a resident array. */
bool lift_resident_call(lifter *self, const java_method *method);

/* Adds a nest_assumption about the object. Gives the number of its input. */
uint32_t lift_assume(lifter *self, const nest_node *object, const java_method *method);

#endif
