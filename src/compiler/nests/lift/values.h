/* Instructions that touch only locals and operands. Each lifts the current instruction. */
#ifndef SITU_COMPILER_NESTS_LIFT_VALUES_H
#define SITU_COMPILER_NESTS_LIFT_VALUES_H

#include "compiler/nests/lift/lifter.h"

void lift_constant(lifter *self);
void lift_local(lifter *self);   /* loads, stores and iinc */
void lift_shuffle(lifter *self); /* pop, dup, swap and their kin */
void lift_arithmetic(lifter *self);
void lift_conversion(lifter *self);
void lift_if(lifter *self);   /* also lcmp and its kin, with the if that follows */
void lift_jump(lifter *self); /* goto and switches */
void lift_return(lifter *self);

#endif
