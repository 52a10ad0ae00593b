/*
 * Builds modules, and says which registers a step reads and writes. The passes rest on those two sets, so
 * they err on the safe side: a call of unknown code reads every argument register and writes all that a
 * caller must save.
 */
#include "dpu/codegen/module.h"

#include <stdarg.h>
#include <stdio.h>

void module_fail(module *self, situ_status status, const char *format, ...)
{
    if (self->status != SITU_OK)
        return;
    char message[SITU_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    self->status = situ_fail(self->error, status, "%s", message);
}

void module_need(module *self, bool allocated)
{
    if (!allocated && self->status == SITU_OK)
        self->status = situ_fail_memory(self->error);
}

void module_release(module *self)
{
    table_release(&self->globals);
    vector_release(&self->data);
    vector_release(&self->references);
    arena_release(&self->memory);
}

symbol *module_new_symbol(module *self, const char *name)
{
    symbol *made = ARENA_NEW(&self->memory, symbol, 1);
    module_need(self, made && name);
    if (!made || !name)
        return &self->spare_symbol;
    *made = (symbol){.name = name, .next = self->symbols};
    self->symbols = made;
    return made;
}

void function_link(function *owner, step *place, step *added)
{
    added->previous = place;
    added->next = place ? place->next : NULL;
    *(place ? &place->next : &owner->first) = added;
    *(added->next ? &added->next->previous : &owner->last) = added;
}

step *function_insert(module *self, function *owner, step *place, const step *model)
{
    step *made = ARENA_NEW(&self->memory, step, 1);
    module_need(self, made);
    if (!made)
        return &self->spare_step;
    *made = *model;
    function_link(owner, place, made);
    if (made->kind == STEP_LABEL) {
        made->target->kind = SYMBOL_CODE;
        made->target->owner = owner;
        made->target->label = made;
    }
    return made;
}

void function_remove(function *owner, step *unwanted)
{
    unwanted->previous->next = unwanted->next;
    *(unwanted->next ? &unwanted->next->previous : &owner->last) = unwanted->previous;
}

step step_of_immediate(dpu_opcode opcode, unsigned rc, unsigned ra, int32_t immediate)
{
    return (step){.code = {opcode, .source = DPU_SOURCE_IMMEDIATE, .rc = rc, .ra = ra, .rb = DPU_ZERO,
                           .immediate = immediate}};
}

step step_of_registers(dpu_opcode opcode, unsigned rc, unsigned ra, unsigned rb)
{
    if (rb == DPU_ZERO)
        return step_of_immediate(opcode, rc, ra, 0);
    return (step){.code = {opcode, .rc = rc, .ra = ra, .rb = rb}};
}

step step_of_memory(dpu_opcode opcode, unsigned value, unsigned base, int32_t offset)
{
    step made = step_of_registers(opcode, DPU_ZERO, base, value);
    if (step_loads(&made))
        made = step_of_registers(opcode, value, base, DPU_ZERO);
    made.code.offset = offset;
    return made;
}

step step_of_jump(symbol *target)
{
    step made = step_of_immediate(DPU_OR, DPU_ZERO, DPU_ZERO, 0);
    made.code.condition = DPU_IF_TRUE;
    made.target = target;
    return made;
}

step step_of_label(symbol *label)
{
    step made = step_of_immediate(DPU_NOP, DPU_ZERO, DPU_ZERO, 0);
    made.kind = STEP_LABEL;
    made.target = label;
    return made;
}

bool step_encodes(const step *self)
{
    dpu_instruction code = self->code;
    if (self->symbol) {
        int32_t *sum = step_loads(self) || step_stores(self) ? &code.offset : &code.immediate;
        *sum = (int32_t)((uint32_t)*sum + SYMBOL_VALUE_LIMIT);
    }
    uint64_t word;
    return dpu_encode(&code, &word) && (!self->symbol || dpu_encode(&self->code, &word));
}

bool step_loads(const step *self)
{
    dpu_opcode opcode = self->code.opcode;
    return opcode == DPU_LW || opcode == DPU_LD || opcode == DPU_LBU || opcode == DPU_LBS ||
           opcode == DPU_LHU || opcode == DPU_LHS;
}

bool step_stores(const step *self)
{
    dpu_opcode opcode = self->code.opcode;
    return opcode == DPU_SW || opcode == DPU_SD || opcode == DPU_SB || opcode == DPU_SH;
}

bool step_only_jumps(const step *self)
{
    return self->kind == STEP_PLAIN && !self->fixed && self->target && self->code.condition == DPU_IF_TRUE &&
           self->code.rc == DPU_ZERO;
}

bool step_goes_on(const step *self)
{
    if (self->kind != STEP_PLAIN)
        return self->kind != STEP_TAIL && self->kind != STEP_RETURN;
    if (self->code.opcode == DPU_CALL)
        return self->code.rc != DPU_ZERO;
    return !self->target || self->code.condition != DPU_IF_TRUE;
}

bool step_writes_carry(const step *self)
{
    dpu_opcode opcode = self->code.opcode;
    return opcode == DPU_ADD || opcode == DPU_SUB || opcode == DPU_ADDC || opcode == DPU_SUBC ||
           opcode == DPU_RSUB || opcode == DPU_RSUBC;
}

bool step_is_pure(const step *self)
{
    return self->kind == STEP_PLAIN && !self->fixed && !self->target && self->code.rc != DPU_ZERO;
}

static bool is_stepping(dpu_opcode opcode)
{
    return opcode == DPU_MUL_STEP || opcode == DPU_DIV_STEP;
}

static bool moves_pair(dpu_opcode opcode)
{
    return is_stepping(opcode) || opcode == DPU_MOVD || opcode == DPU_SWAPD;
}

static register_set bits_of(unsigned number, bool pair)
{
    return register_bit(number) | (pair ? register_bit(number + 1) : 0);
}

/* Only CODEGEN_PRODUCT_ROUTINE is called with this link. */
static bool multiplies(const dpu_instruction *code)
{
    return code->opcode == DPU_CALL && code->rc == REGISTER_SCRATCH;
}

/* What a function reads of the argument registers is known once its liveness is. */
static register_set arguments_of(const step *call)
{
    return call->symbol ? call->symbol->live & ARGUMENT_REGISTERS : ARGUMENT_REGISTERS;
}

register_set step_reads(const step *self)
{
    const dpu_instruction *code = &self->code;
    register_set kept = (ALL_REGISTERS & ~CALLER_SAVED_REGISTERS) | register_bit(REGISTER_RA);
    switch (self->kind) {
    case STEP_CALL:
        return arguments_of(self) | register_bit(code->ra) | SYSTEM_REGISTERS;
    case STEP_TAIL:
        return self->symbol ? arguments_of(self) | kept : ALL_REGISTERS;
    case STEP_RETURN:
        return register_bit(REGISTER_A0) | register_bit(REGISTER_A1) | kept;
    default:
        if (multiplies(code))
            return register_bit(REGISTER_T0) | register_bit(REGISTER_T1);
        if (code->opcode == DPU_CALL || code->opcode == DPU_STOP)
            return ALL_REGISTERS;
        return register_bit(code->ra) |
               bits_of(code->rb, moves_pair(code->opcode) || code->opcode == DPU_SD) |
               (is_stepping(code->opcode) ? bits_of(code->rc, true) : 0);
    }
}

register_set step_writes(const step *self)
{
    const dpu_instruction *code = &self->code;
    if (self->kind == STEP_CALL)
        return CALLER_SAVED_REGISTERS;
    if (multiplies(code))
        return MULTIPLY_REGISTERS;
    return bits_of(code->rc,
                   moves_pair(code->opcode) || code->opcode == DPU_LD || code->extension != DPU_PLAIN);
}
