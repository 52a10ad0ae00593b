/* Spells out calls, returns, stack checks and the jumps that leave an overlay. See vm/dpu/layout.h. */
#include "dpu/codegen/overlays.h"

enum { TABLE_ENTRY_SHIFT = 2, TAIL_FRAME_BYTES = 16, STACK_STUB_INSTRUCTIONS = 2 };

typedef struct {
    module *source;
    const kernel_symbols *kernel;
    overlay *out;
    uint32_t site; /* of the step that is being spelled out */
    /* Labels in this overlay that the function's piece jumps to, and that lead on: to `alias`. */
    VECTOR(symbol *) far_stubs;
    VECTOR(symbol *) stack_stubs;
} emitter;

static bool is_computed_jump(const step *self)
{
    return self->code.opcode == DPU_CALL && self->symbol && !self->symbol->resident;
}

uint32_t step_size(const step *self)
{
    bool resident = self->symbol && self->symbol->resident;
    uint32_t jump = FAR_JUMP_INSTRUCTIONS + !self->symbol;
    switch (self->kind) {
    case STEP_LABEL:
        return 0;
    case STEP_CALL:
        return resident ? 1 : jump + 1;
    case STEP_TAIL:
        return resident ? 5 + FAR_JUMP_INSTRUCTIONS + 1 : jump;
    case STEP_RETURN:
        return jump;
    case STEP_STACK_CHECK:
        return 1 + (self->code.immediate > VM_SMALL_FRAME_BYTES) + STACK_STUB_INSTRUCTIONS;
    default:
        return is_computed_jump(self) ? 3 : 1;
    }
}

static void put(emitter *self, step made)
{
    made.site = self->site;
    module_need(self->source, vector_push(&self->out->code, made));
}

static void put_with(emitter *self, step made, symbol *added)
{
    made.symbol = added;
    put(self, made);
}

static uint32_t here(const emitter *self)
{
    return self->out->number << VM_OVERLAY_SHIFT | (uint32_t)self->out->code.count;
}

static void put_table_entry(emitter *self, uint32_t number)
{
    put_with(self, step_of_memory(DPU_LW, REGISTER_SCRATCH, DPU_ZERO, (int32_t)(number << TABLE_ENTRY_SHIFT)),
             self->kernel->table);
}

static void put_jump_to(emitter *self, symbol *label)
{
    if (label->overlay == self->out->number) {
        put(self, step_of_jump(label));
        return;
    }
    put_table_entry(self, label->overlay);
    put_with(self, step_of_immediate(DPU_CALL, DPU_ZERO, REGISTER_SCRATCH, 0), label);
}

static void put_jump_through(emitter *self, unsigned address)
{
    put(self, step_of_immediate(DPU_LSR, REGISTER_SCRATCH, address, VM_OVERLAY_SHIFT - TABLE_ENTRY_SHIFT));
    put_with(self, step_of_memory(DPU_LW, REGISTER_SCRATCH, REGISTER_SCRATCH, 0), self->kernel->table);
    put(self, step_of_registers(DPU_CALL, DPU_ZERO, REGISTER_SCRATCH, address));
}

static void put_resident_call(emitter *self, unsigned link, symbol *callee)
{
    put_with(self, step_of_immediate(DPU_CALL, link, DPU_ZERO, 0), callee);
}

static void put_call(emitter *self, const step *call)
{
    size_t link = self->out->code.count;
    unsigned address = call->code.ra;
    if (address == REGISTER_RA)
        module_fail(self->source, SITU_UNSUPPORTED, "a call goes through the register of its return address");
    put(self, step_of_immediate(DPU_OR, REGISTER_RA, DPU_ZERO, 0));
    if (call->symbol)
        put_jump_to(self, call->symbol);
    else
        put_jump_through(self, address);
    if (self->source->status != SITU_OK)
        return;
    self->out->code.items[link].code.immediate = (int32_t)here(self);
    self->out->code.items[self->out->code.count - 1].ends_call = true;
}

/* A resident function returns to a place in IRAM, so it cannot return for paged code. */
static void put_resident_tail(emitter *self, symbol *callee)
{
    put(self, step_of_immediate(DPU_ADD, REGISTER_SP, REGISTER_SP, -TAIL_FRAME_BYTES));
    put(self, step_of_memory(DPU_SW, REGISTER_RA, REGISTER_SP, 0));
    put_resident_call(self, REGISTER_RA, callee);
    put(self, step_of_memory(DPU_LW, REGISTER_RA, REGISTER_SP, 0));
    put(self, step_of_immediate(DPU_ADD, REGISTER_SP, REGISTER_SP, TAIL_FRAME_BYTES));
    put_jump_through(self, REGISTER_RA);
}

static symbol *new_stub(emitter *self, symbol *destination)
{
    symbol *stub = module_new_symbol(self->source, "a stub");
    stub->overlay = self->out->number;
    stub->alias = destination;
    return stub;
}

static void put_stack_check(emitter *self, int32_t frame_bytes)
{
    symbol *retry = new_stub(self, NULL);
    retry->value = here(self);
    bool large = frame_bytes > VM_SMALL_FRAME_BYTES;
    if (large)
        put(self, step_of_immediate(DPU_ADD, REGISTER_SCRATCH, REGISTER_SP, -frame_bytes));
    step check = step_of_registers(DPU_SUB, DPU_ZERO, large ? REGISTER_SCRATCH : REGISTER_SP, REGISTER_LIMIT);
    check.code.condition = DPU_IF_LTS;
    check.target = new_stub(self, retry);
    module_need(self->source, vector_push(&self->stack_stubs, check.target));
    put(self, check);
}

static void put_plain(emitter *self, step made)
{
    symbol *label = made.target;
    if (is_computed_jump(&made)) {
        if (made.symbol->overlay != self->out->number || !made.symbol->overlay)
            module_fail(self->source, SITU_INVALID, "a computed jump to %s leaves its overlay",
                        made.symbol->name);
        put_table_entry(self, self->out->number);
        put(self, step_of_registers(DPU_ADD, REGISTER_SCRATCH, made.code.ra, REGISTER_SCRATCH));
        made.code.ra = REGISTER_SCRATCH;
    } else if (step_only_jumps(&made) && !(label->stub && label->stub->overlay == self->out->number)) {
        if (label->overlay != self->out->number) {
            label->stub = new_stub(self, label);
            label->stub->value = here(self);
        }
        put_jump_to(self, label);
        return;
    } else if (label && label->overlay != self->out->number) {
        if (!label->stub || label->stub->overlay != self->out->number) {
            label->stub = new_stub(self, label);
            module_need(self->source, vector_push(&self->far_stubs, label->stub));
        }
        made.target = label->stub;
    }
    put(self, made);
}

static void put_resident_transfer(emitter *self, const function *owner, const step *each)
{
    if (each->kind == STEP_RETURN)
        put(self, step_of_immediate(DPU_CALL, DPU_ZERO, REGISTER_RA, 0));
    else if (each->symbol && each->symbol->resident)
        put_resident_call(self, each->kind == STEP_CALL ? REGISTER_RA : DPU_ZERO, each->symbol);
    else if (each->symbol && each->kind == STEP_TAIL)
        put_jump_to(self, each->symbol);
    else
        module_fail(self->source, SITU_INVALID, "resident %s calls code that may be paged",
                    owner->name->name);
}

static void put_step(emitter *self, const function *owner, const step *each)
{
    bool to_resident = each->symbol && each->symbol->resident;
    self->site = each->site;
    if (each->kind == STEP_LABEL)
        each->target->value = here(self);
    else if (each->kind == STEP_PLAIN)
        put_plain(self, *each);
    else if (each->kind == STEP_STACK_CHECK)
        put_stack_check(self, each->code.immediate);
    else if (owner->name->resident || (to_resident && each->kind == STEP_CALL))
        put_resident_transfer(self, owner, each);
    else if (each->kind == STEP_CALL)
        put_call(self, each);
    else if (to_resident)
        put_resident_tail(self, each->symbol);
    else if (each->symbol)
        put_jump_to(self, each->symbol);
    else
        put_jump_through(self, each->kind == STEP_RETURN ? REGISTER_RA : each->code.ra);
}

static void finish_piece(emitter *self, const function *owner)
{
    VECTOR_EACH (stub, &self->far_stubs) {
        (*stub)->value = here(self);
        put_jump_to(self, (*stub)->alias);
    }
    VECTOR_EACH (stub, &self->stack_stubs) {
        (*stub)->value = here(self);
        put_with(self, step_of_immediate(DPU_OR, REGISTER_SCRATCH, DPU_ZERO, 0), (*stub)->alias);
        put_resident_call(self, DPU_ZERO, self->kernel->stack_full);
    }
    self->far_stubs.count = self->stack_stubs.count = 0;
    overlay *out = self->out;
    if (out->number) {
        out->entry.functions[out->function_count].end = (uint16_t)out->code.count;
        out->entry.functions[out->function_count++].frame_bytes = (uint16_t)owner->frame_bytes;
    }
}

static void put_function(emitter *self, const function *owner, uint32_t first, overlay *overlays)
{
    symbol *start = NULL;
    for (const step *each = owner->first; each; each = each->next) {
        self->out = &overlays[each->overlay ? each->overlay - first + 1 : 0];
        if (start)
            start->value = here(self);
        start = NULL;
        put_step(self, owner, each);
        if (each->next && each->next->overlay == each->overlay)
            continue;
        if (each->next && step_goes_on(each)) {
            start = new_stub(self, NULL);
            start->overlay = each->next->overlay;
            put_jump_to(self, start);
        }
        finish_piece(self, owner);
    }
}

void module_emit(module *self, const kernel_symbols *kernel, uint32_t first, overlay *overlays)
{
    emitter state = {.source = self, .kernel = kernel};
    for (const function *owner = self->functions; owner && self->status == SITU_OK; owner = owner->next)
        put_function(&state, owner, first, overlays);
    vector_release(&state.far_stubs);
    vector_release(&state.stack_stubs);
}
