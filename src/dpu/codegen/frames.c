/*
 * Assembly text does not state the size of a frame, so it is read from the steps that lower sp. They need not
 * come first in the function: LLVM makes the frame only on the paths that need one. Steps that were written
 * for the DPU itself do not count.
 */
#include "dpu/codegen/frames.h"

static bool moves_stack(const step *each)
{
    return each->kind == STEP_PLAIN && !each->fixed && step_writes(each) & register_bit(REGISTER_SP);
}

static bool lowers_stack(const step *each)
{
    return moves_stack(each) && each->code.immediate < 0;
}

/* A large frame is made in two steps, with the saving of registers between them. Gives the last. */
static step *measure_prologue(step *first, uint64_t *frame_bytes)
{
    step *last = first;
    *frame_bytes = 0;
    for (step *each = first; each && each->kind == STEP_PLAIN; each = each->target ? NULL : each->next) {
        if (lowers_stack(each)) {
            *frame_bytes += (uint64_t)-(int64_t)each->code.immediate;
            last = each;
        }
    }
    return last;
}

static void check_fixed_size(module *self, const function *owner)
{
    for (const step *each = owner->first; each; each = each->next) {
        const dpu_instruction *code = &each->code;
        if (moves_stack(each) &&
            (code->opcode != DPU_ADD || code->ra != REGISTER_SP || code->source != DPU_SOURCE_IMMEDIATE))
            module_fail(self, SITU_UNSUPPORTED, "the frame of %s has no fixed size", owner->name->name);
    }
}

static void mark_prologues(module *self, function *owner)
{
    for (step *each = owner->first; each && self->status == SITU_OK; each = each->next) {
        if (!lowers_stack(each))
            continue;
        step *before = each->previous;
        uint64_t frame_bytes;
        each = measure_prologue(each, &frame_bytes);
        owner->frame_bytes = frame_bytes < UINT32_MAX ? (uint32_t)frame_bytes : UINT32_MAX;
        step mark = step_of_immediate(DPU_NOP, DPU_ZERO, DPU_ZERO, (int32_t)owner->frame_bytes);
        mark.kind = STEP_FRAME;
        function_insert(self, owner, before, &mark);
    }
}

void module_find_frames(module *self)
{
    for (function *owner = self->functions; owner && self->status == SITU_OK; owner = owner->next) {
        check_fixed_size(self, owner);
        mark_prologues(self, owner);
    }
}
