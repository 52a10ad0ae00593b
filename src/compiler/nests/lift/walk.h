/* Leads a lifter through bytecode. */
#ifndef SITU_COMPILER_NESTS_LIFT_WALK_H
#define SITU_COMPILER_NESTS_LIFT_WALK_H

#include "compiler/nests/lift/lifter.h"

/* Lifts the loop, which the current path enters, with all the loops and calls inside it. */
void walk_loop(lifter *self, bytecode_loop code);

#endif
