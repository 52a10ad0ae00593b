/* The fields that a nest uses. */
#ifndef SITU_COMPILER_NESTS_LIFT_FIELDS_H
#define SITU_COMPILER_NESTS_LIFT_FIELDS_H

#include "compiler/nests/lift/lifter.h"

/* Before and after the outer loop is lifted. `root` is the lifter of the nest's own method. */
void lift_assigned_fields(lifter *root, bytecode_loop loop);
void lift_drop_unused_fields(const lifter *root);

/* Lifts the current instruction, which gets or puts a field. */
void lift_field(lifter *self);

/* Where the current path keeps the field that the instruction assigns, or NULL. */
nest_node **lift_field_variable(const lifter *self, const java_instruction *instruction);

#endif
