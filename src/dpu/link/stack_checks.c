/*
 * A paged function that calls, or has a large frame, compares sp with the register `limit` before it makes
 * its frame. If the stack is full, the runtime goes on in a new segment (vm/dpu/stack.c). The limit lies some
 * way above the true end, and that leaves room for the frames that are not checked: those of small leaves and
 * of resident code.
 *
 * The runtime walks the stack for a backtrace, so this pass also sees to it that every caller saves its
 * return address.
 */
#include "dpu/link/stack_checks.h"

#include "dpu/link/overlays.h"

/* Code that is written for the DPU and moves sp answers for itself. */
static bool saves_return_address(const step *each)
{
    return (step_stores(each) && each->code.ra == REGISTER_SP && each->code.rb == REGISTER_RA) ||
           (each->fixed && step_writes(each) & register_bit(REGISTER_SP));
}

/* LLVM does not save ra in a function none of whose calls return, but a backtrace needs it. */
static void save_before_calls(module *self, function *owner)
{
    step lower = step_of_immediate(DPU_ADD, REGISTER_SP, REGISTER_SP, -VM_LATE_FRAME_BYTES);
    step save = step_of_memory(DPU_SW, REGISTER_RA, REGISTER_SP, VM_LATE_FRAME_BYTES - sizeof(uint32_t));
    for (step *each = owner->first; each; each = each->next) {
        if (each->kind == STEP_CALL && !is_resident(each->symbol)) {
            function_insert(self, owner, each->previous, &lower);
            function_insert(self, owner, each->previous, &save);
        }
    }
    owner->frame_bytes |= VM_SAVES_LATE;
}

static void choose_checks(module *self, function *owner, bool calls, uint32_t max_frame_bytes)
{
    for (step *each = owner->first; each; each = each->next) {
        if (each->kind != STEP_FRAME)
            continue;
        uint32_t frame_bytes = (uint32_t)each->code.immediate;
        if (frame_bytes > max_frame_bytes)
            module_fail(self, SITU_LIMIT, "%s needs %u bytes of stack, and a DPU function can have %u",
                        owner->name->name, frame_bytes, max_frame_bytes);
        if (is_resident(owner->name) || (!calls && frame_bytes <= VM_SMALL_FRAME_BYTES))
            function_remove(owner, each);
    }
}

static void check_function(module *self, function *owner, uint32_t max_frame_bytes)
{
    bool calls = false;
    bool saves = false;
    for (const step *each = owner->first; each; each = each->next) {
        calls |= each->kind == STEP_CALL;
        saves |= saves_return_address(each);
    }
    choose_checks(self, owner, calls, max_frame_bytes);
    if (calls && !saves)
        save_before_calls(self, owner);
}

void module_check_stacks(module *self, uint32_t max_frame_bytes)
{
    for (function *owner = self->functions; owner && self->status == SITU_OK; owner = owner->next)
        check_function(self, owner, max_frame_bytes);
}
