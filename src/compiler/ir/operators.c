#include "compiler/ir/operators.h"

LLVMValueRef operator_shift_distance(compiler_unit *unit, LLVMValueRef distance, java_kind kind)
{
    distance = LLVMBuildAnd(unit->builder, distance, ir_int(unit, kind == JAVA_LONG ? 63 : 31), "");
    return LLVMBuildIntCast2(unit->builder, distance, ir_type(unit, kind), false, "");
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

LLVMValueRef operator_convert(compiler_unit *unit, LLVMValueRef value, java_kind from, java_kind to)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = ir_type(unit, to);
    if (java_kind_is_floating(from))
        return java_kind_is_floating(to) ? LLVMBuildFPCast(builder, value, type, "")
                                         : saturate(unit, value, from, to);
    if (java_kind_is_floating(to))
        return LLVMBuildSIToFP(builder, value, type, "");
    if (java_kind_shift(to) < 2)
        value = LLVMBuildTrunc(builder, value, to == JAVA_BYTE ? unit->byte_type : unit->short_type, "");
    return LLVMBuildIntCast2(builder, value, type, to != JAVA_CHAR, "");
}
