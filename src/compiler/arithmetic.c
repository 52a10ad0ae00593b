/* Java's arithmetic, where LLVM leaves undefined what Java defines: MIN / -1, long shifts, wild conversions.
 */
#include "compiler/instructions.h"
#include "compiler/ir.h"
#include "compiler/runtime.h"

static bool is_floating(java_kind kind)
{
    return kind == JAVA_FLOAT || kind == JAVA_DOUBLE;
}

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
    LLVMOpcode operation = operations[position / 4][is_floating(kind)];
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
    frame_push(self, (is_floating(kind) ? LLVMBuildFNeg : LLVMBuildNeg)(self->unit->builder, value, ""));
}

static LLVMValueRef pop_distance(frame *self, java_kind kind)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef mask = ir_int(unit, kind == JAVA_LONG ? 63 : 31);
    LLVMValueRef distance = LLVMBuildAnd(unit->builder, frame_pop(self, JAVA_INT), mask, "");
    return LLVMBuildIntCast2(unit->builder, distance, ir_type(unit, kind), false, "");
}

static void translate_bitwise(frame *self, unsigned position)
{
    static const LLVMOpcode operations[] = {LLVMShl, LLVMAShr, LLVMLShr, LLVMAnd, LLVMOr, LLVMXor};
    java_kind kind = java_family_kind(position % 2);
    LLVMValueRef right =
        self->instruction.opcode < BC_IAND ? pop_distance(self, kind) : frame_pop(self, kind);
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

static LLVMValueRef saturate(compiler_unit *unit, LLVMValueRef value, java_kind from, java_kind to)
{
    /* These four of vm/dpu/arithmetic saturate as Java does. */
    static const char *const routines[][2] = {{"__fixsfsi", "__fixsfdi"}, {"__fixdfsi", "__fixdfdi"}};
    static const char *const intrinsics[][2] = {{"llvm.fptosi.sat.i32.f32", "llvm.fptosi.sat.i64.f32"},
                                                {"llvm.fptosi.sat.i32.f64", "llvm.fptosi.sat.i64.f64"}};
    const char *name = (unit->for_dpu ? routines : intrinsics)[from == JAVA_DOUBLE][to == JAVA_LONG];
    LLVMValueRef call = ir_call(unit, name, ir_type(unit, to), &value, 1);
    ir_set_pure(unit, call);
    return call;
}

static LLVMValueRef convert(compiler_unit *unit, LLVMValueRef value, java_kind from, java_kind to)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = ir_type(unit, to);
    if (is_floating(from))
        return is_floating(to) ? LLVMBuildFPCast(builder, value, type, "") : saturate(unit, value, from, to);
    if (is_floating(to))
        return LLVMBuildSIToFP(builder, value, type, "");
    if (java_kind_shift(to) < 2)
        value = LLVMBuildTrunc(builder, value, to == JAVA_BYTE ? unit->byte_type : unit->short_type, "");
    return LLVMBuildIntCast2(builder, value, type, to != JAVA_CHAR, "");
}

void translate_conversion(frame *self)
{
    java_kind from = java_converted_from(self->instruction.opcode);
    java_kind to = java_converted_to(self->instruction.opcode);
    frame_push(self, convert(self->unit, frame_pop(self, from), from, to));
}
