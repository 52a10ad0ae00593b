/* What a lifter does before and after a loop's body. */
#ifndef SITU_COMPILER_NESTS_LIFT_LOOPS_H
#define SITU_COMPILER_NESTS_LIFT_LOOPS_H

#include "compiler/nests/lift/lifter.h"

/* The current path enters the loop. Unless this gives false, the caller lifts the body and then closes it. */
bool lift_open_loop(lifter *self, bytecode_loop code, open_loop *open);

/* Leaves no current path: the loop's exits wait at their targets. */
void lift_close_loop(lifter *self, open_loop *open);

#endif
