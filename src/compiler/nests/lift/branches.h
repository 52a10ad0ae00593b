/* Where the paths of a lifter go. */
#ifndef SITU_COMPILER_NESTS_LIFT_BRANCHES_H
#define SITU_COMPILER_NESTS_LIFT_BRANCHES_H

#include "compiler/nests/lift/lifter.h"

/* True if a jump there leaves the loop, which may be NULL. */
bool branches_leave(const open_loop *loop, uint32_t target);

/* Makes one path of two, either of which may be NULL. */
void branches_merge(lifter *self, path **into, path *other);

void branches_go_to(lifter *self, path *moving, uint32_t target);

/* The current path jumps where the predicate holds, and goes on where it does not. */
void branches_take(lifter *self, nest_node *taken, uint32_t target);

/* The current path comes to that offset without a jump. */
void branches_fall_through(lifter *self, uint32_t offset);

#endif
