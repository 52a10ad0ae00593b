/* A function that calls, or has a large frame, compares sp with the limit before it makes its frame. */
#include "dpu/codegen/module.h"
#include "vm/dpu/layout.h"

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

/* Code that is written for the DPU and moves sp answers for itself. */
static bool saves_return_address(const step *each)
{
    return (step_stores(each) && each->code.ra == REGISTER_SP && each->code.rb == REGISTER_RA) ||
           (each->fixed && step_writes(each) & register_bit(REGISTER_SP));
}

/* Gives whether the function calls. */
static bool inspect(module *self, const function *owner, bool *saves)
{
    bool calls = false;
    for (const step *each = owner->first; each; each = each->next) {
        const dpu_instruction *code = &each->code;
        calls |= each->kind == STEP_CALL;
        *saves |= saves_return_address(each);
        if (moves_stack(each) &&
            (code->opcode != DPU_ADD || code->ra != REGISTER_SP || code->source != DPU_SOURCE_IMMEDIATE))
            module_fail(self, SITU_UNSUPPORTED, "the frame of %s has no fixed size", owner->name->name);
    }
    return calls;
}

/* LLVM does not save ra in a function none of whose calls return, but a backtrace needs it. */
static void save_before_calls(module *self, function *owner)
{
    step lower = step_of_immediate(DPU_ADD, REGISTER_SP, REGISTER_SP, -VM_LATE_FRAME_BYTES);
    step save = step_of_memory(DPU_SW, REGISTER_RA, REGISTER_SP, VM_LATE_FRAME_BYTES - sizeof(uint32_t));
    for (step *each = owner->first; each; each = each->next) {
        if (each->kind == STEP_CALL && !(each->symbol && each->symbol->resident)) {
            function_insert(self, owner, each->previous, &lower);
            function_insert(self, owner, each->previous, &save);
        }
    }
    owner->frame_bytes |= VM_SAVES_LATE;
}

static void check_function(module *self, function *owner, uint32_t max_frame_bytes)
{
    bool saves = false;
    bool calls = inspect(self, owner, &saves);
    for (step *each = owner->first; each && self->status == SITU_OK; each = each->next) {
        if (!lowers_stack(each))
            continue;
        step *before = each->previous;
        uint64_t frame_bytes;
        each = measure_prologue(each, &frame_bytes);
        if (frame_bytes > max_frame_bytes)
            module_fail(self, SITU_LIMIT, "%s needs %llu bytes of stack, and a DPU function can have %u",
                        owner->name->name, (unsigned long long)frame_bytes, max_frame_bytes);
        owner->frame_bytes = (uint32_t)frame_bytes;
        if (!owner->name->resident && (calls || frame_bytes > VM_SMALL_FRAME_BYTES)) {
            step check = step_of_immediate(DPU_NOP, DPU_ZERO, DPU_ZERO, (int32_t)frame_bytes);
            check.kind = STEP_STACK_CHECK;
            function_insert(self, owner, before, &check);
        }
    }
    if (calls && !saves)
        save_before_calls(self, owner);
}

void module_check_stacks(module *self, uint32_t max_frame_bytes)
{
    for (function *owner = self->functions; owner && self->status == SITU_OK; owner = owner->next)
        check_function(self, owner, max_frame_bytes);
}
