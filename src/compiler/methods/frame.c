/*
 * Inside a basic block, the operand stack holds LLVM values and costs no code. At a jump each operand is
 * stored in a slot of the function's frame, and the target block starts by loading them. Locals always live
 * in slots. LLVM's first pass turns the slots back into values, so nothing here has to place phis. The JVM
 * may use one local for an int and later for a double, so there is a slot for each type.
 *
 * All jumps to a block must bring the same number of operands. Bytecode that breaks such a rule fails the
 * unit, and the functions here go on with harmless values.
 *
 * A throw does not restore registers (handlers.c). So a local that code after a handler may read is also
 * stored, as volatile, in a second slot that stays in memory.
 */
#include "compiler/methods/frame.h"

#include "bytecode/analysis/flow.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/runtime.h"

enum { TYPES = 4 };

struct frame_variable {
    LLVMValueRef slot;
    LLVMValueRef kept; /* a second slot, which stays in memory */
};

struct frame_block {
    LLVMBasicBlockRef block;
    uint32_t depth;
    LLVMTypeRef *types; /* of the operands; NULL for the upper half of a wide one */
};

static void survey_locals(frame *self)
{
    const java_method *method = self->method;
    self->keeps_receiver = !(self->function->target.method->access & JAVA_STATIC);
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        java_opcode opcode = instruction.opcode;
        bool reads = (opcode >= BC_ILOAD && opcode <= BC_ALOAD) || opcode == BC_IINC || opcode == BC_RET;
        if (reads && (self->function->marks[offset] & FLOW_AFTER_HANDLER))
            self->outlives_throw[instruction.index] = true;
        if (java_stores_local(opcode) && instruction.index == 0)
            self->keeps_receiver = false;
        offset = instruction.next;
    }
}

bool frame_create(compiler_unit *unit, const unit_function *function, frame *out)
{
    java_method *method = function->body.method;
    size_t locals = (size_t)method->max_locals + 1;
    *out = (frame){
        .unit = unit,
        .function = function,
        .method = method,
        .stack = UNIT_NEW(unit, stack_operand, (size_t)method->max_stack + 1),
        .variables = UNIT_NEW(unit, frame_variable, (locals + method->max_stack) * TYPES),
        .likely = UNIT_NEW(unit, const example *, locals),
        .outlives_throw = UNIT_NEW(unit, bool, locals),
        .blocks = UNIT_NEW(unit, frame_block *, method->code_bytes),
        .pending = UNIT_NEW(unit, uint32_t, method->code_bytes),
        .regions = UNIT_NEW(unit, uint32_t, method->code_bytes + 1),
    };
    if (unit_failed(unit) || !out->outlives_throw || !out->likely)
        return false;
    if (method->parameter_words > method->max_locals)
        frame_reject(out, "it has fewer locals than parameters");
    for (size_t i = 0, local = 0; method->parameters[i] && local < locals; i++) {
        out->likely[local] = function->arguments[i];
        local += java_kind_words((java_kind)method->parameters[i]);
    }
    survey_locals(out);
    return !unit_failed(unit);
}

void frame_reject(frame *self, const char *reason)
{
    if (!unit_failed(self->unit))
        (void)situ_fail(&self->unit->failure, SITU_INVALID, "%s.%s is not valid at bytecode %u: %s",
                        self->method->owner->name, self->method->name, self->instruction.offset, reason);
}

static void push_word(frame *self, stack_operand item)
{
    if (self->depth < self->method->max_stack)
        self->stack[self->depth++] = item;
    else
        frame_reject(self, "the operand stack overflows");
}

static stack_operand pop_word(frame *self)
{
    if (self->depth)
        return self->stack[--self->depth];
    frame_reject(self, "the operand stack is empty");
    return (stack_operand){0};
}

static bool is_wide(const frame *self, LLVMTypeRef type)
{
    return type == self->unit->long_type || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

void frame_push_operand(frame *self, stack_operand item)
{
    push_word(self, item);
    if (is_wide(self, LLVMTypeOf(item.value)))
        push_word(self, (stack_operand){0});
}

void frame_push(frame *self, LLVMValueRef value)
{
    frame_push_operand(self, (stack_operand){.value = value});
}

stack_operand frame_pop_operand(frame *self, java_kind kind)
{
    LLVMTypeRef type = ir_type(self->unit, kind);
    if (java_kind_words(kind) == 2)
        pop_word(self);
    stack_operand item = pop_word(self);
    if (item.value && LLVMTypeOf(item.value) == type)
        return item;
    frame_reject(self, "an operand has the wrong type");
    return (stack_operand){.value = LLVMConstNull(type)};
}

LLVMValueRef frame_pop(frame *self, java_kind kind)
{
    return frame_pop_operand(self, kind).value;
}

void frame_check_null(frame *self, stack_operand object)
{
    if (!object.non_null)
        runtime_raise_if(self->unit, ir_compare(self->unit, LLVMIntEQ, object.value, 0),
                         "vm_raise_null_pointer", NULL, 0);
}

stack_operand frame_pop_object(frame *self)
{
    stack_operand object = frame_pop_operand(self, JAVA_REFERENCE);
    frame_check_null(self, object);
    return object;
}

void frame_shuffle(frame *self)
{
    java_opcode opcode = self->instruction.opcode;
    stack_operand taken[4] = {0};
    for (int i = 0; i < java_opcodes[opcode].taken_words; i++)
        taken[i] = pop_word(self);
    for (const char *word = java_shuffled_words(opcode); *word; word++)
        push_word(self, taken[*word - '0']);
}

static frame_variable *variable(frame *self, uint32_t index, LLVMTypeRef type)
{
    size_t column = is_wide(self, type) * 2U + (LLVMGetTypeKind(type) != LLVMIntegerTypeKind);
    frame_variable *found = &self->variables[(size_t)index * TYPES + column];
    if (!found->slot)
        found->slot = ir_frame_slot(self->unit, type);
    return found;
}

stack_operand frame_load(frame *self, uint32_t local, java_kind kind)
{
    LLVMTypeRef type = ir_type(self->unit, kind);
    stack_operand item = {
        .value = LLVMBuildLoad2(self->unit->builder, type, variable(self, local, type)->slot, ""),
        .likely = self->likely[local]};
    if (local == 0 && self->keeps_receiver) {
        item.exact = self->function->target.receiver;
        item.non_null = true;
    }
    return item;
}

void frame_store(frame *self, uint32_t local, LLVMValueRef value)
{
    frame_variable *target = variable(self, local, LLVMTypeOf(value));
    LLVMBuildStore(self->unit->builder, value, target->slot);
    if (!self->outlives_throw[local])
        return;
    if (!target->kept)
        target->kept = ir_frame_slot(self->unit, LLVMTypeOf(value));
    ir_store_volatile(self->unit, value, target->kept);
}

void frame_store_parameters(frame *self, LLVMValueRef *values)
{
    uint32_t local = 0;
    for (const char *kind = self->method->parameters; *kind; kind++) {
        frame_store(self, local, *values++);
        local += java_kind_words((java_kind)*kind);
    }
}

void frame_reload(frame *self)
{
    for (size_t i = 0; i < (size_t)self->method->max_locals * TYPES; i++) {
        const frame_variable *local = &self->variables[i];
        if (local->kept)
            LLVMBuildStore(self->unit->builder,
                           ir_load_volatile(self->unit, LLVMGetAllocatedType(local->kept), local->kept),
                           local->slot);
    }
}

static LLVMValueRef operand_slot(frame *self, uint32_t depth, LLVMTypeRef type)
{
    return variable(self, self->method->max_locals + depth, type)->slot;
}

static frame_block *block_at(frame *self, uint32_t offset)
{
    if (offset >= self->method->code_bytes) {
        frame_reject(self, "the code runs past its end");
        return NULL;
    }
    if (self->blocks[offset])
        return self->blocks[offset];
    frame_block *block = UNIT_NEW(self->unit, frame_block, 1);
    LLVMTypeRef *types = UNIT_NEW(self->unit, LLVMTypeRef, self->depth + 1);
    if (!block || !types)
        return NULL;
    for (uint32_t i = 0; i < self->depth; i++)
        types[i] = self->stack[i].value ? LLVMTypeOf(self->stack[i].value) : NULL;
    *block = (frame_block){ir_new_block(self->unit), self->depth, types};
    self->pending[self->pending_count++] = offset;
    return self->blocks[offset] = block;
}

/* A block that notes the new region on the way. */
static LLVMBasicBlockRef enter_region(frame *self, uint32_t region, LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef here = ir_here(self->unit);
    LLVMBasicBlockRef between = ir_new_block(self->unit);
    ir_go_to(self->unit, between);
    ir_store_volatile(self->unit, ir_int(self->unit, region), self->region);
    LLVMBuildBr(self->unit->builder, target);
    ir_go_to(self->unit, here);
    return between;
}

LLVMBasicBlockRef frame_edge(frame *self, uint32_t offset)
{
    frame_block *target = block_at(self, offset);
    if (!target)
        return ir_here(self->unit);
    if (target->depth != self->depth)
        frame_reject(self, "two paths meet with different numbers of operands");
    for (uint32_t i = 0; i < self->depth; i++) {
        LLVMValueRef value = self->stack[i].value;
        if (value)
            LLVMBuildStore(self->unit->builder, value, operand_slot(self, i, LLVMTypeOf(value)));
    }
    if (self->regions[offset] != self->regions[self->instruction.offset])
        return enter_region(self, self->regions[offset], target->block);
    return target->block;
}

bool frame_next_block(frame *self, uint32_t *offset)
{
    if (!self->pending_count || unit_failed(self->unit))
        return false;
    *offset = self->pending[--self->pending_count];
    const frame_block *block = self->blocks[*offset];
    ir_go_to(self->unit, block->block);
    self->depth = block->depth;
    for (uint32_t i = 0; i < block->depth; i++) {
        LLVMTypeRef type = block->types[i];
        self->stack[i] = (stack_operand){
            .value =
                type ? LLVMBuildLoad2(self->unit->builder, type, operand_slot(self, i, type), "") : NULL};
    }
    return true;
}
