/*
 * Spells out calls, returns, stack checks and the jumps that leave an overlay. An overlay may be anywhere in
 * IRAM, or not there at all, so registers and the stack hold only code addresses (vm/dpu/layout.h). To go to
 * one, code adds the overlay's entry in a table, which gives the right place in IRAM, or one that calls the
 * pager. A call is:
 *
 *     ra = the code address after the call
 *     scratch = table[the callee's overlay]
 *     jump to scratch + the callee's code address
 *
 * Inside one overlay a plain jump does, which the pager relocates. A conditional jump cannot go through the
 * table, so one that leaves goes to a *stub* at the end of its piece, which jumps on. A failed stack check
 * has a stub too. Resident code is called directly, and calls only resident code.
 */
#include "dpu/link/emission.h"

enum { TABLE_ENTRY_SHIFT = 2, TAIL_FRAME_BYTES = 16, STACK_STUB_INSTRUCTIONS = 2 };

typedef struct {
    module *source;
    const runtime_symbols *runtime;
    overlay *out;
    uint32_t site; /* of the step that is being spelled out */
    /* The piece's stubs. Each leads on to its `alias`. */
    VECTOR(symbol *) far_stubs;
    VECTOR(symbol *) far_jumps; /* that the code makes anyway, and that serve as stubs too */
    VECTOR(symbol *) stack_stubs;
} emitter;

static bool is_computed_jump(const step *self)
{
    return self->code.opcode == DPU_CALL && self->symbol && !is_resident(self->symbol);
}

uint32_t step_size(const step *self)
{
    bool resident = is_resident(self->symbol);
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
    case STEP_FRAME:
        return 1 + (self->code.immediate > VM_SMALL_FRAME_BYTES) + STACK_STUB_INSTRUCTIONS;
    default:
        return is_computed_jump(self) ? 3 : 1;
    }
}

static void put(emitter *self, step made)
{
    made.site = self->site;
    module_need(self->source, vector_push(&self->out->code, (emitted_step){made, false}));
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
             self->runtime->table);
}

static void put_jump_to(emitter *self, symbol *label)
{
    if (overlay_of(label) == self->out->number) {
        put(self, step_of_jump(label));
        return;
    }
    put_table_entry(self, overlay_of(label));
    put_with(self, step_of_immediate(DPU_CALL, DPU_ZERO, REGISTER_SCRATCH, 0), label);
}

static void put_jump_through(emitter *self, unsigned address)
{
    put(self, step_of_immediate(DPU_LSR, REGISTER_SCRATCH, address, VM_OVERLAY_SHIFT - TABLE_ENTRY_SHIFT));
    put_with(self, step_of_memory(DPU_LW, REGISTER_SCRATCH, REGISTER_SCRATCH, 0), self->runtime->table);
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
    self->out->code.items[link].instruction.code.immediate = (int32_t)here(self);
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

/* A label for this place, until it is given another. */
static symbol *new_stub(emitter *self, symbol *destination)
{
    symbol *stub = module_new_symbol(self->source, "a stub");
    stub->kind = SYMBOL_CODE;
    stub->value = here(self);
    stub->alias = destination;
    return stub;
}

static void put_stack_check(emitter *self, int32_t frame_bytes)
{
    symbol *retry = new_stub(self, NULL);
    bool large = frame_bytes > VM_SMALL_FRAME_BYTES;
    if (large)
        put(self, step_of_immediate(DPU_ADD, REGISTER_SCRATCH, REGISTER_SP, -frame_bytes));
    step check = step_of_registers(DPU_SUB, DPU_ZERO, large ? REGISTER_SCRATCH : REGISTER_SP, REGISTER_LIMIT);
    check.code.condition = DPU_IF_LTS;
    check.target = new_stub(self, retry);
    module_need(self->source, vector_push(&self->stack_stubs, check.target));
    put(self, check);
}

static void put_computed_jump(emitter *self, step made)
{
    if (overlay_of(made.symbol) != self->out->number || !self->out->number)
        module_fail(self->source, SITU_INVALID, "a computed jump to %s leaves its overlay",
                    made.symbol->name);
    put_table_entry(self, self->out->number);
    put(self, step_of_registers(DPU_ADD, REGISTER_SCRATCH, made.code.ra, REGISTER_SCRATCH));
    made.code.ra = REGISTER_SCRATCH;
    put(self, made);
}

static symbol *find_stub(const emitter *self, const symbol *label)
{
    VECTOR_EACH (stub, &self->far_stubs)
        if ((*stub)->alias == label)
            return *stub;
    VECTOR_EACH (stub, &self->far_jumps)
        if ((*stub)->alias == label)
            return *stub;
    return NULL;
}

static void put_far_jump(emitter *self, step made)
{
    symbol *stub = find_stub(self, made.target);
    if (!stub && step_only_jumps(&made)) {
        stub = new_stub(self, made.target);
        module_need(self->source, vector_push(&self->far_jumps, stub));
        put_jump_to(self, made.target);
        return;
    }
    if (!stub) {
        stub = new_stub(self, made.target);
        module_need(self->source, vector_push(&self->far_stubs, stub));
    }
    made.target = stub;
    put(self, made);
}

static void put_plain(emitter *self, step made)
{
    if (is_computed_jump(&made))
        put_computed_jump(self, made);
    else if (made.target && overlay_of(made.target) != self->out->number)
        put_far_jump(self, made);
    else
        put(self, step_only_jumps(&made) ? step_of_jump(made.target) : made);
}

static void put_resident_transfer(emitter *self, const function *owner, const step *each)
{
    if (each->kind == STEP_RETURN)
        put(self, step_of_immediate(DPU_CALL, DPU_ZERO, REGISTER_RA, 0));
    else if (is_resident(each->symbol))
        put_resident_call(self, each->kind == STEP_CALL ? REGISTER_RA : DPU_ZERO, each->symbol);
    else if (each->symbol && each->kind == STEP_TAIL)
        put_jump_to(self, each->symbol);
    else
        module_fail(self->source, SITU_INVALID, "resident %s calls code that may be paged",
                    owner->name->name);
}

static void put_step(emitter *self, const function *owner, const step *each)
{
    bool to_resident = is_resident(each->symbol);
    self->site = each->site;
    if (each->kind == STEP_LABEL)
        each->target->value = here(self);
    else if (each->kind == STEP_PLAIN)
        put_plain(self, *each);
    else if (each->kind == STEP_FRAME)
        put_stack_check(self, each->code.immediate);
    else if (is_resident(owner->name) || (to_resident && each->kind == STEP_CALL))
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
        put_resident_call(self, DPU_ZERO, self->runtime->stack_full);
    }
    self->far_stubs.count = self->far_jumps.count = self->stack_stubs.count = 0;
    overlay *out = self->out;
    if (out->number) {
        out->entry.functions[out->function_count].end = (uint16_t)out->code.count;
        out->entry.functions[out->function_count++].frame_bytes = (uint16_t)owner->frame_bytes;
    }
}

/* Code that runs off the end of a piece jumps to the start of the next overlay. */
static void put_piece(emitter *self, const code_piece *piece)
{
    bool goes_on = false;
    for (const step *each = piece->first; each != piece->end; each = each->next) {
        put_step(self, piece->owner, each);
        goes_on = step_goes_on(each);
    }
    if (piece->end && goes_on) {
        symbol *next = new_stub(self, NULL);
        next->value = (self->out->number + 1) << VM_OVERLAY_SHIFT;
        put_jump_to(self, next);
    }
    finish_piece(self, piece->owner);
}

/* A jump must know the overlay of a label that is still to come. */
static void give_labels_overlays(const code_pieces *pieces, const overlay *overlays)
{
    VECTOR_EACH (piece, pieces)
        for (const step *each = piece->first; each != piece->end; each = each->next)
            if (each->kind == STEP_LABEL)
                each->target->value = overlays[piece->overlay].number << VM_OVERLAY_SHIFT;
}

void module_emit(module *self, const code_pieces *pieces, const runtime_symbols *runtime, overlay *overlays)
{
    if (self->status != SITU_OK)
        return;
    give_labels_overlays(pieces, overlays);
    emitter state = {.source = self, .runtime = runtime};
    for (size_t i = 0; i < pieces->count && self->status == SITU_OK; i++) {
        state.out = &overlays[pieces->items[i].overlay];
        put_piece(&state, &pieces->items[i]);
    }
    vector_release(&state.far_stubs);
    vector_release(&state.far_jumps);
    vector_release(&state.stack_stubs);
}
