/*
 * Rules for jumps. Any DPU instruction that computes can also test its result and jump:
 *
 *     fuse_test       n = n - 1;  ...;  if n != 0 goto L    ->    ...;  n = n - 1, to L if not zero
 *     fuse_jump       a = b + c;  goto L                    ->    a = b + c, to L always
 *     shorten_jump    if c goto M;  goto L;  M:             ->    if !c goto L;  M:
 *
 * The computation moves down to the jump, so nothing between them may use its result or change its sources.
 */
#include "dpu/codegen/dataflow.h"
#include "dpu/codegen/rules.h"

static bool label_follows(const step *at, const symbol *label)
{
    for (const step *each = at->next; each && each->kind == STEP_LABEL; each = each->next)
        if (each->target == label)
            return true;
    return false;
}

/* Drops a jump to the next step, and turns a branch over a jump into the opposite branch. */
bool rule_shorten_jump(module *self, function *owner, step *at)
{
    (void)self;
    if (!step_only_jumps(at))
        return false;
    step *branch = at->previous;
    if (!label_follows(at, at->target)) {
        if (branch->kind != STEP_PLAIN || branch->fixed || !branch->target ||
            !label_follows(at, branch->target) || condition_negated(branch->code.condition) == DPU_IF_FALSE)
            return false;
        step model = *branch;
        model.code.condition = condition_negated(branch->code.condition);
        model.target = at->target;
        if (!step_replace(branch, &model))
            return false;
    }
    function_remove(owner, at);
    return true;
}

/* The condition on a result that this branch tests for, or FALSE. */
static dpu_condition test_of(const step *at)
{
    const dpu_instruction *code = &at->code;
    if (!at->target || at->symbol || code->opcode != DPU_SUB || code->rc != DPU_ZERO ||
        code->source != DPU_SOURCE_IMMEDIATE || code->immediate)
        return DPU_IF_FALSE;
    switch (code->condition) {
    case DPU_IF_Z:
    case DPU_IF_NZ:
        return code->condition;
    case DPU_IF_LTS:
        return DPU_IF_MI;
    case DPU_IF_GES:
        return DPU_IF_PL;
    default:
        return DPU_IF_FALSE;
    }
}

static bool can_sink(const step *value, const step *at)
{
    for (const step *each = value->next; each != at; each = each->next)
        if (each->fixed || each->target)
            return false;
    return step_is_pure(value) && !step_loads(value) && value->code.rc != REGISTER_SP &&
           !(written_between(value, at) & (step_reads(value) | step_writes(value))) &&
           !(read_between(value, at) & step_writes(value));
}

static bool fuse_test_with(function *owner, step *at, step *value, dpu_condition test)
{
    if (!value || !can_sink(value, at))
        return false;
    step model = *value;
    model.target = at->target;
    model.code.condition = test;
    if (!(at->live & step_writes(value)))
        model.code.rc = DPU_ZERO;
    if (value->code.sets) {
        if (model.code.rc != DPU_ZERO || (test != DPU_IF_Z && test != DPU_IF_NZ))
            return false;
        model.code.sets = false;
        model.code.condition =
            test == DPU_IF_NZ ? value->code.condition : condition_negated(value->code.condition);
    }
    if (!step_replace(at, &model))
        return false;
    step_absorb(owner, value, at);
    return true;
}

bool rule_fuse_test(module *self, function *owner, step *at)
{
    (void)self;
    dpu_condition test = test_of(at);
    if (test == DPU_IF_FALSE)
        return false;
    step *before = at->previous;
    return fuse_test_with(owner, at, producer_of(at, at->code.ra), test) ||
           (step_is_move(before) && before->code.ra == at->code.ra &&
            fuse_test_with(owner, at, before, test));
}

bool rule_fuse_jump(module *self, function *owner, step *at)
{
    (void)self;
    step *value = at->previous;
    if (!step_only_jumps(at) || !step_is_pure(value) || step_loads(value) || value->code.sets)
        return false;
    step model = *value;
    model.code.condition = DPU_IF_TRUE;
    model.target = at->target;
    if (!step_replace(value, &model))
        return false;
    function_remove(owner, at);
    return true;
}
