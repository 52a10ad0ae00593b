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

#endif
