#include "compiler/kernels/cpu/elements.h"

#include "compiler/ir/ir.h"

static LLVMTypeRef bits_type(const compiler_unit *unit, const cpu_array *array)
{
    return LLVMIntTypeInContext(unit->context, 8 * array->layout.size_bytes);
}

static LLVMTypeRef stored_type(const compiler_unit *unit, const cpu_array *array)
{
    if (!java_kind_is_floating(array->element))
        return bits_type(unit, array);
    return ir_type(unit, array->layout.size_bytes == sizeof(float) ? JAVA_FLOAT : JAVA_DOUBLE);
}

static LLVMValueRef widened(compiler_unit *unit, LLVMValueRef subscript)
{
    return LLVMBuildSExt(unit->builder, subscript, unit->long_type, "");
}

LLVMValueRef cpu_array_is_outside(compiler_unit *unit, const cpu_array *array, const LLVMValueRef *subscripts,
                                  size_t count)
{
    LLVMValueRef is_outside = LLVMConstNull(LLVMInt1TypeInContext(unit->context));
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef is_past =
            LLVMBuildICmp(unit->builder, LLVMIntUGE, widened(unit, subscripts[i]), array->sizes[i], "");
        is_outside = LLVMBuildOr(unit->builder, is_past, is_outside, "");
    }
    return is_outside;
}

LLVMValueRef cpu_array_place(compiler_unit *unit, const cpu_array *array, const LLVMValueRef *subscripts,
                             size_t count)
{
    LLVMValueRef place = array->origin;
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef elements = widened(unit, subscripts[i]);
        if (i != array->layout.adjacent_dimension)
            elements = LLVMBuildNSWMul(unit->builder, elements, array->strides[i], "");
        place = LLVMBuildInBoundsGEP2(unit->builder, bits_type(unit, array), place, &elements, 1, "");
    }
    return place;
}

static LLVMValueRef in_other_order(compiler_unit *unit, const cpu_array *array, LLVMValueRef value)
{
    if (!array->layout.is_swapped || array->layout.size_bytes == 1)
        return value;
    LLVMValueRef bits = LLVMBuildBitCast(unit->builder, value, bits_type(unit, array), "");
    return LLVMBuildBitCast(unit->builder, ir_intrinsic(unit, "llvm.bswap", &bits, 1), LLVMTypeOf(value), "");
}

/* An unsigned element as wide as the array's type keeps its bits, and so may become negative. */
static bool is_signed(const cpu_array *array)
{
    if (array->layout.size_bytes < 1U << java_kind_shift(array->element))
        return !array->layout.is_unsigned;
    return array->element != JAVA_CHAR;
}

static LLVMValueRef resized(compiler_unit *unit, const cpu_array *array, LLVMValueRef value, LLVMTypeRef type)
{
    return java_kind_is_floating(array->element)
               ? LLVMBuildFPCast(unit->builder, value, type, "")
               : LLVMBuildIntCast2(unit->builder, value, type, is_signed(array), "");
}

LLVMValueRef cpu_array_load(compiler_unit *unit, const cpu_array *array, LLVMValueRef place)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, stored_type(unit, array), place, "");
    LLVMSetAlignment(load, 1);
    return resized(unit, array, in_other_order(unit, array, load), ir_type(unit, array->element));
}

void cpu_array_store(compiler_unit *unit, const cpu_array *array, LLVMValueRef place, LLVMValueRef value)
{
    value = in_other_order(unit, array, resized(unit, array, value, stored_type(unit, array)));
    LLVMSetAlignment(LLVMBuildStore(unit->builder, value, place), 1);
}
