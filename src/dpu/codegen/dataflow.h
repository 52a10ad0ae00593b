/* What the rules ask about the steps around them, and how they change those. */
#ifndef SITU_DPU_CODEGEN_DATAFLOW_H
#define SITU_DPU_CODEGEN_DATAFLOW_H

#include "dpu/codegen/module.h"

/* The step shortly before `at` that surely gave the register its value. */
step *producer_of(const step *at, unsigned number);

/* The producer, if it is pure and nothing but `at` can see its result. */
step *private_producer_of(const step *at, unsigned number);

/* The same, if also its sources are unchanged at `at`, were it not there. */
step *movable_producer_of(const step *at, unsigned number);

/* Of the steps strictly between the two. */
register_set written_between(const step *first, const step *last);
register_set read_between(const step *first, const step *last);

/* Gives `at` the model's instruction, symbol and target, unless no form has room for them. */
bool step_replace(step *at, const step *model);

/* Removes a producer whose sources `at` now reads. */
void step_absorb(function *owner, step *producer, const step *at);

bool step_is(const step *self, dpu_opcode opcode, dpu_source source);
bool step_is_constant(const step *self);
bool step_is_move(const step *self);

/* For the conditions that compare: the opposite, and the same with the operands exchanged. Else FALSE. */
dpu_condition condition_negated(dpu_condition condition);
dpu_condition condition_mirrored(dpu_condition condition);

#endif
