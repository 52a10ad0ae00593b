/*
 * The collector accepts a pointer into an object, but the code generator may walk an array with a value that
 * points outside it. So where a collection can happen, an empty instruction uses the reference itself.
 */
#include "compiler/methods/keep_alive.h"

#include "compiler/ir/ir.h"

typedef struct {
    compiler_unit *unit;
    bool may_collect;
    LLVMValueRef last_array;
    LLVMBasicBlockRef last_block;
} keeper;

static void note_call(void *context, LLVMValueRef instruction)
{
    keeper *self = context;
    if (ir_is_real_call(instruction) && !LLVMIsAUnreachableInst(LLVMGetNextInstruction(instruction)))
        self->may_collect = true;
}

static bool has_variable_index(LLVMValueRef address)
{
    return !LLVMIsConstant(LLVMGetOperand(address, LLVMGetNumOperands(address) - 1));
}

/* Follows an address back to its reference. NULL unless it is that of an element with a variable index. */
static LLVMValueRef indexed_array(LLVMValueRef address)
{
    bool is_indexed = false;
    for (; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0)) {
        if (LLVMIsAGlobalVariable(LLVMGetOperand(address, 0)))
            return is_indexed ? LLVMGetOperand(address, 1) : NULL;
        is_indexed |= has_variable_index(address);
    }
    return is_indexed && LLVMIsAIntToPtrInst(address) ? LLVMGetOperand(address, 0) : NULL;
}

static void keep(void *context, LLVMValueRef instruction)
{
    keeper *self = context;
    LLVMValueRef address = ir_accessed_pointer(instruction);
    LLVMValueRef array = address ? indexed_array(address) : NULL;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    if (!array || LLVMIsConstant(array) || (array == self->last_array && block == self->last_block))
        return;
    self->last_array = array;
    self->last_block = block;
    LLVMPositionBuilderBefore(self->unit->builder, instruction);
    ir_assembly(self->unit, "", "r", &array, 1);
}

void pass_keep_arrays_alive(compiler_unit *unit, LLVMValueRef function)
{
    keeper self = {.unit = unit};
    ir_visit(function, note_call, &self);
    if (self.may_collect)
        ir_visit(function, keep, &self);
}
