#include "compiler/methods/intrinsics.h"

#include "bytecode/classfile/jdk.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/math_library.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/runtime.h"
#include "compiler/methods/stored_elements.h"
#include "vm/protocol.h"

static LLVMValueRef count_bits(compiler_unit *unit, const char *operation, LLVMValueRef value,
                               size_t argument_count)
{
    LLVMValueRef arguments[] = {value, LLVMConstNull(LLVMInt1TypeInContext(unit->context))};
    return LLVMBuildIntCast2(unit->builder, ir_intrinsic(unit, operation, arguments, argument_count),
                             unit->int_type, false, "");
}

static LLVMValueRef choose(compiler_unit *unit, java_kind kind, bool is_least, LLVMValueRef *arguments)
{
    if (kind == JAVA_INT || kind == JAVA_LONG)
        return ir_intrinsic(unit, is_least ? "llvm.smin" : "llvm.smax", arguments, 2);
    if (kind == JAVA_DOUBLE && !unit->for_dpu)
        return ir_intrinsic(unit, is_least ? "llvm.minimum" : "llvm.maximum", arguments, 2);
    return NULL;
}

LLVMValueRef intrinsic_build(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    vm_math_function function;
    jdk_operation operation = jdk_operation_of(method);
    switch (operation) {
    case JDK_CLASS_OF:
        return runtime_ask(unit, heap_class(unit, arguments[0]), ir_int(unit, VM_ASK_MIRROR));
    case JDK_READ_STORED:
        return unit->for_dpu ? NULL : stored_read(unit, method, arguments);
    case JDK_WRITE_STORED:
        return unit->for_dpu ? NULL : stored_write(unit, method, arguments);
    case JDK_READ_VIEW:
        return stored_read_view(unit, method, arguments);
    case JDK_ARRAY_FORMS:
        return ir_int(unit, method_unit_of(unit)->array_forms);
    case JDK_IS_BELOW:
        return LLVMBuildZExt(unit->builder,
                             LLVMBuildICmp(unit->builder, LLVMIntULT, arguments[0], arguments[1], ""),
                             unit->int_type, "");
    case JDK_SAME_BITS:
        return LLVMBuildBitCast(unit->builder, arguments[0], ir_type(unit, method->result), "");
    case JDK_BIT_COUNT:
        return count_bits(unit, "llvm.ctpop", arguments[0], 1);
    case JDK_LEADING_ZEROS:
        return count_bits(unit, "llvm.ctlz", arguments[0], 2);
    case JDK_TRAILING_ZEROS:
        return count_bits(unit, "llvm.cttz", arguments[0], 2);
    case JDK_MIN:
    case JDK_MAX:
        return choose(unit, method->result, operation == JDK_MIN, arguments);
    case JDK_ABS:
        return method->result == JAVA_FLOAT || method->result == JAVA_DOUBLE
                   ? ir_intrinsic(unit, "llvm.fabs", arguments, 1)
                   : NULL;
    case JDK_SQRT:
        return ir_intrinsic(unit, "llvm.sqrt", arguments, 1);
    default:
        return jdk_math_function_of(method, &function) ? math_library_call(unit, function, arguments) : NULL;
    }
}
