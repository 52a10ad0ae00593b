/*
 * A peephole optimiser. LLVM has done the general work, so this only puts to use what a DPU has and RV32
 * lacks. Each function gets a fixed number of sweeps, and each sweep finds liveness afresh and tries a few
 * rules (rules.h) on every step. The order matters: constants come first, since later rules look for
 * immediates, and carry chains are made before their comparisons can be fused with anything else.
 */
#include "dpu/codegen/optimizer.h"

#include "dpu/codegen/liveness.h"
#include "dpu/codegen/rules.h"

/* What a function reads of its arguments shows through this many levels of calls. */
enum { CALL_LEVELS = 3, MAX_RULES = 6 };

static rewrite_rule *const sweeps[][MAX_RULES] = {
    {rule_remove_dead, rule_fold_constant, rule_fold_offset, rule_shorten_jump},
    {rule_remove_dead, rule_carry, rule_borrow, rule_fold_offset},
    {rule_remove_dead, rule_skip_copy, rule_fold_shift, rule_fold_test, rule_fuse_test, rule_shorten_jump},
    {rule_remove_dead, rule_pair, rule_fuse_jump},
};

/* Rules do not look across labels, and debug information has one before most lines. */
static void remove_idle_labels(function *owner)
{
    for (step *each = owner->first; each; each = each->next)
        if (each->kind == STEP_LABEL)
            each->target->jump_count = 0;
    for (step *each = owner->first; each; each = each->next)
        if (each->kind == STEP_PLAIN && each->target)
            each->target->jump_count++;
    for (step *each = owner->first; each; each = each->next) {
        const symbol *label = each->target;
        if (each != owner->first && each->kind == STEP_LABEL && !label->jump_count && !label->address_taken &&
            !label->global)
            function_remove(owner, each);
    }
}

/* A removed step still points at the one after it. */
static void sweep(module *self, function *owner, rewrite_rule *const *rules)
{
    remove_idle_labels(owner);
    function_find_liveness(owner);
    for (step *each = owner->first; each; each = each->next)
        for (size_t i = 0; i < MAX_RULES && rules[i] && each->kind == STEP_PLAIN && !each->fixed; i++)
            if (rules[i](self, owner, each) && each->previous->next != each)
                break;
}

void module_optimize(module *self)
{
    if (self->status != SITU_OK)
        return;
    for (function *owner = self->functions; owner; owner = owner->next)
        owner->name->live = ALL_REGISTERS;
    for (int level = 0; level < CALL_LEVELS; level++)
        for (function *owner = self->functions; owner; owner = owner->next)
            function_find_liveness(owner);
    for (function *owner = self->functions; owner; owner = owner->next)
        for (size_t i = 0; i < sizeof sweeps / sizeof *sweeps && self->status == SITU_OK; i++)
            sweep(self, owner, sweeps[i]);
}
