/*
 * Rewrites of a few neighbouring steps. Each rule looks at one step, and tells whether it changed anything.
 * It may remove that step or earlier ones, and leaves liveness no smaller than the truth.
 */
#ifndef SITU_DPU_CODEGEN_RULES_H
#define SITU_DPU_CODEGEN_RULES_H

#include "dpu/codegen/module.h"

typedef bool rewrite_rule(module *self, function *owner, step *at);

/* values.c */
rewrite_rule rule_remove_dead, rule_skip_copy, rule_fold_constant, rule_fold_offset, rule_fold_shift,
    rule_fold_test;

/* jumps.c */
rewrite_rule rule_shorten_jump, rule_fuse_test, rule_fuse_jump;

/* wide.c */
rewrite_rule rule_pair, rule_carry, rule_borrow;

/* What follows is in dataflow.c. The step shortly before `at` that surely gave the register its value. */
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
