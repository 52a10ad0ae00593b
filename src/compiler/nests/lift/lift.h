/* Lifting: from a loop in a method's bytecode to a nest. */
#ifndef SITU_COMPILER_NESTS_LIFT_LIFT_H
#define SITU_COMPILER_NESTS_LIFT_LIFT_H

#include "base/error.h"
#include "compiler/nests/nest.h"

/*
 * Lifts the method's loop of that number, counted from 0 in the order of their first instructions. `locals`
 * has a java_kind for each local that is set there, and JAVA_VOID for the others. SITU_UNSUPPORTED says why
 * the loop is no nest.
 */
situ_status nest_lift(const java_method *method, uint32_t loop_number, const char *locals, nest **out,
                      situ_error *error);

#endif
