#include "compiler/methods/intrinsics.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/runtime.h"
#include "vm/protocol.h"

typedef enum { SAME_BITS, OPERATION, OPERATION_ON_CPU, COUNT, COUNT_ZEROS, CLASS_OF } intrinsic_form;

typedef struct {
    const char *class, *name, *parameters;
    intrinsic_form form;
    const char *operation;
} intrinsic;

/* Classes are in java.lang. */
static const intrinsic intrinsics[] = {
    {"Object", "getClass", "L", CLASS_OF, NULL},
    {"Float", "floatToRawIntBits", "F", SAME_BITS, NULL},
    {"Float", "intBitsToFloat", "I", SAME_BITS, NULL},
    {"Double", "doubleToRawLongBits", "D", SAME_BITS, NULL},
    {"Double", "longBitsToDouble", "J", SAME_BITS, NULL},
    {"Integer", "bitCount", "I", COUNT, "llvm.ctpop"},
    {"Long", "bitCount", "J", COUNT, "llvm.ctpop"},
    {"Integer", "numberOfLeadingZeros", "I", COUNT_ZEROS, "llvm.ctlz"},
    {"Long", "numberOfLeadingZeros", "J", COUNT_ZEROS, "llvm.ctlz"},
    {"Integer", "numberOfTrailingZeros", "I", COUNT_ZEROS, "llvm.cttz"},
    {"Long", "numberOfTrailingZeros", "J", COUNT_ZEROS, "llvm.cttz"},
    {"Math", "min", "II", OPERATION, "llvm.smin"},
    {"Math", "max", "II", OPERATION, "llvm.smax"},
    {"Math", "min", "JJ", OPERATION, "llvm.smin"},
    {"Math", "max", "JJ", OPERATION, "llvm.smax"},
    {"Math", "abs", "F", OPERATION, "llvm.fabs"},
    {"Math", "abs", "D", OPERATION, "llvm.fabs"},
    {"Math", "sqrt", "D", OPERATION, "llvm.sqrt"},
    {"StrictMath", "sqrt", "D", OPERATION, "llvm.sqrt"},
    {"Math", "min", "DD", OPERATION_ON_CPU, "llvm.minimum"},
    {"Math", "max", "DD", OPERATION_ON_CPU, "llvm.maximum"},
};

static const intrinsic *find(const java_method *method)
{
    static const char package[] = "java/lang/";
    if (strncmp(method->owner->name, package, sizeof package - 1) != 0)
        return NULL;
    for (const intrinsic *item = intrinsics; item < intrinsics + sizeof intrinsics / sizeof *intrinsics;
         item++) {
        if (strcmp(item->name, method->name) == 0 && strcmp(item->parameters, method->parameters) == 0 &&
            strcmp(item->class, method->owner->name + sizeof package - 1) == 0)
            return item;
    }
    return NULL;
}

LLVMValueRef intrinsic_build(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    const intrinsic *item = find(method);
    if (!item || (item->form == OPERATION_ON_CPU && unit->for_dpu))
        return NULL;
    LLVMValueRef counted[] = {arguments[0], LLVMConstNull(LLVMInt1TypeInContext(unit->context))};
    switch (item->form) {
    case CLASS_OF:
        return runtime_ask(unit, heap_class(unit, arguments[0]), ir_int(unit, VM_ASK_MIRROR));
    case SAME_BITS:
        return LLVMBuildBitCast(unit->builder, arguments[0], ir_type(unit, method->result), "");
    case COUNT:
    case COUNT_ZEROS:
        return LLVMBuildIntCast2(unit->builder,
                                 ir_intrinsic(unit, item->operation, counted, item->form == COUNT ? 1 : 2),
                                 unit->int_type, false, "");
    default:
        return ir_intrinsic(unit, item->operation, arguments, strlen(item->parameters));
    }
}
