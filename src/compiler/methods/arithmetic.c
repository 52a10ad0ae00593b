/*
 * Java's arithmetic. Java defines what LLVM leaves undefined: the least value divided by -1, a shift by too
 * many bits, and the conversion of a number that does not fit.
 */
#include "compiler/ir/ir.h"
#include "compiler/ir/operators.h"
#include "compiler/methods/instructions.h"
#include "compiler/methods/runtime.h"

static LLVMValueRef divide(compiler_unit *unit, LLVMOpcode operation, LLVMValueRef left, LLVMValueRef right)
{
    runtime_raise_if(unit, ir_compare(unit, LLVMIntEQ, right, 0), "vm_raise_division", NULL, 0);
    LLVMTypeRef type = LLVMTypeOf(left);
    ir_merge result = ir_merge_new(unit, type);
    LLVMValueRef by_minus_one =
        operation == LLVMSDiv ? LLVMBuildNeg(unit->builder, left, "") : LLVMConstNull(type);
    ir_merge_add_if(unit, &result, ir_compare(unit, LLVMIntEQ, right, -1), by_minus_one);
    return ir_merge_finish(unit, &result, LLVMBuildBinOp(unit->builder, operation, left, right, ""));
}

static void translate_binary(frame *self, unsigned position)
{
    static const LLVMOpcode operations[][2] = {
        {LLVMAdd, LLVMFAdd},  {LLVMSub, LLVMFSub},  {LLVMMul, LLVMFMul},
        {LLVMSDiv, LLVMFDiv}, {LLVMSRem, LLVMFRem},
    };
    java_kind kind = java_family_kind(position % 4);
    LLVMOpcode operation = operations[position / 4][java_kind_is_floating(kind)];
    LLVMValueRef right = frame_pop(self, kind);
    LLVMValueRef left = frame_pop(self, kind);
    if (operation == LLVMSDiv || operation == LLVMSRem)
        frame_push(self, divide(self->unit, operation, left, right));
    else
        frame_push(self, LLVMBuildBinOp(self->unit->builder, operation, left, right, ""));
}

static void translate_negation(frame *self, java_kind kind)
{
    LLVMValueRef value = frame_pop(self, kind);
    frame_push(self,
               (java_kind_is_floating(kind) ? LLVMBuildFNeg : LLVMBuildNeg)(self->unit->builder, value, ""));
}

static void translate_bitwise(frame *self, unsigned position)
{
    static const LLVMOpcode operations[] = {LLVMShl, LLVMAShr, LLVMLShr, LLVMAnd, LLVMOr, LLVMXor};
    java_kind kind = java_family_kind(position % 2);
    LLVMValueRef right = self->instruction.opcode < BC_IAND
                             ? operator_shift_distance(self->unit, frame_pop(self, JAVA_INT), kind)
                             : frame_pop(self, kind);
    LLVMValueRef left = frame_pop(self, kind);
    frame_push(self, LLVMBuildBinOp(self->unit->builder, operations[position / 2], left, right, ""));
}

void translate_arithmetic(frame *self)
{
    java_opcode opcode = self->instruction.opcode;
    if (opcode < BC_INEG)
        translate_binary(self, opcode - BC_IADD);
    else if (opcode < BC_ISHL)
        translate_negation(self, java_family_kind(opcode - BC_INEG));
    else
        translate_bitwise(self, opcode - BC_ISHL);
}

void translate_conversion(frame *self)
{
    java_kind from = java_converted_from(self->instruction.opcode);
    java_kind to = java_converted_to(self->instruction.opcode);
    frame_push(self, operator_convert(self->unit, frame_pop(self, from), from, to));
}
