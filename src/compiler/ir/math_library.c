/*
 * The build compiles vm/math to bitcode for each kind of machine. A unit takes from it only the functions
 * that it needs, so a program that calls none pays nothing.
 *
 * On a cpu they are inlined, and LLVM's loop vectoriser turns their branches into choices. That leaves one
 * call, for an angle so large that reducing it takes a loop. The vectoriser accepts a call if it is told of
 * *variants* that take vectors. Those are written here: one returns at once if no element is such an angle,
 * and else calls the scalar function for each.
 */
#include "compiler/ir/math_library.h"

#include <stdio.h>
#include <string.h>

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

#include "base/text.h"
#include "compiler/ir/ir.h"
#include "vm/math/images.h"

#define PREFIX "vm_math_"

/* Each inlined call adds up to 300 instructions, and 20 ms to the compilation. */
enum { MOST_INLINED_CALLS = 24, VARIANT_COUNT = 3, NAME_BYTES = 32 };

#define AS_ROW(name, operands, cycles, instructions) {PREFIX #name, operands},
static const struct {
    const char *symbol;
    uint32_t operand_count;
} functions[] = {VM_MATH_FUNCTIONS(AS_ROW)};

static const char *const far_symbols[] = {PREFIX "far_sin", PREFIX "far_cos", PREFIX "far_tan"};

enum { FAR_COUNT = sizeof far_symbols / sizeof *far_symbols };

static const char *intrinsic_for(vm_math_function function)
{
    switch (function) {
    case VM_MATH_floor:
        return "llvm.floor";
    case VM_MATH_ceil:
        return "llvm.ceil";
    case VM_MATH_rint:
        return "llvm.rint";
    case VM_MATH_fma:
        return "llvm.fma";
    default:
        return NULL;
    }
}

LLVMValueRef math_library_call(compiler_unit *unit, vm_math_function function, const LLVMValueRef *operands)
{
    LLVMValueRef arguments[IR_MAX_ARGUMENTS];
    size_t count = functions[function].operand_count;
    for (size_t i = 0; i < count; i++)
        arguments[i] = operands[i];
    if (!unit->for_dpu && intrinsic_for(function))
        return ir_intrinsic(unit, intrinsic_for(function), arguments, count);
    LLVMValueRef call =
        ir_call(unit, functions[function].symbol, ir_type(unit, JAVA_DOUBLE), arguments, count);
    ir_set_pure(unit, LLVMGetCalledValue(call));
    return call;
}

bool math_library_takes_buffer(vm_math_function function)
{
    return function == VM_MATH_log;
}

void math_library_call_on_buffer(compiler_unit *unit, vm_math_function function, LLVMValueRef buffer,
                                 LLVMValueRef count)
{
    char name[NAME_BYTES];
    (void)snprintf(name, sizeof name, "%s_all", functions[function].symbol);
    ir_call(unit, name, unit->void_type, IR_VALUES(buffer, count));
}

static bool is_ours(LLVMValueRef function)
{
    size_t length;
    return text_starts_with(LLVMGetValueName2(function, &length), PREFIX);
}

static size_t count_unlinked_calls(const compiler_unit *unit)
{
    size_t count = 0;
    IR_EACH_FUNCTION (function, unit) {
        if (LLVMIsDeclaration(function) && is_ours(function))
            for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
                count++;
    }
    return count;
}

static bool is_never_inlined(LLVMValueRef function)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("noinline", strlen("noinline"));
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
}

/* The unit's machine decides how the function is compiled, and the linker takes it only if it is used. */
static void offer(LLVMValueRef function)
{
    static const char *const of_machine[] = {"target-cpu", "target-features", "tune-cpu"};
    for (size_t i = 0; i < sizeof of_machine / sizeof *of_machine; i++)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, of_machine[i],
                                         (unsigned)strlen(of_machine[i]));
    if (is_ours(function))
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
}

static bool link_bitcode(compiler_unit *unit)
{
    const char *start = unit->for_dpu ? math_dpu_bc : math_cpu_bc;
    const char *end = unit->for_dpu ? math_dpu_bc_end : math_cpu_bc_end;
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange(start, (size_t)(end - start), "math", false);
    LLVMModuleRef library;
    if (LLVMGetBitcodeModuleInContext2(unit->context, bitcode, &library)) /* It takes the buffer. */
        return false;
    LLVMSetTarget(library, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(unit->module));
    for (LLVMValueRef each = LLVMGetFirstFunction(library); each; each = LLVMGetNextFunction(each))
        offer(each);
    return !LLVMLinkModules2(unit->module, library);
}

static LLVMValueRef has_far_angle(compiler_unit *unit, LLVMValueRef angles)
{
    LLVMValueRef are_far =
        LLVMBuildFCmp(unit->builder, LLVMRealOGE, ir_intrinsic(unit, "llvm.fabs", &angles, 1),
                      LLVMConstReal(LLVMTypeOf(angles), VM_MATH_FAR_ANGLE), "");
    return ir_intrinsic(unit, "llvm.vector.reduce.or", &are_far, 1);
}

static LLVMValueRef define_variant(compiler_unit *unit, LLVMValueRef scalar, const char *name, unsigned width)
{
    LLVMTypeRef type = LLVMVectorType(ir_type(unit, JAVA_DOUBLE), width);
    LLVMValueRef variant = LLVMAddFunction(unit->module, name, LLVMFunctionType(type, &type, 1, false));
    LLVMSetLinkage(variant, LLVMPrivateLinkage);
    ir_set_pure(unit, variant);
    ir_begin_function(unit, variant);
    LLVMValueRef values = LLVMGetParam(variant, 0);
    ir_merge result = ir_merge_new(unit, type);
    ir_merge_add_if(unit, &result, LLVMBuildNot(unit->builder, has_far_angle(unit, values), ""), values);
    for (unsigned i = 0; i < width; i++) {
        LLVMValueRef angle = LLVMBuildExtractElement(unit->builder, values, ir_int(unit, i), "");
        values = LLVMBuildInsertElement(unit->builder, values, ir_call_function(unit, scalar, &angle, 1),
                                        ir_int(unit, i), "");
    }
    LLVMBuildRet(unit->builder, ir_merge_finish(unit, &result, values));
    return variant;
}

/* The calls inside the variants are not told of them, or LLVM would make each variant call itself. */
static void add_variants(compiler_unit *unit, const char *symbol, LLVMValueRef variants[VARIANT_COUNT])
{
    LLVMValueRef scalar = LLVMGetNamedFunction(unit->module, symbol);
    char names[VARIANT_COUNT][NAME_BYTES];
    char list[VARIANT_COUNT * 3 * NAME_BYTES];
    size_t used = 0;
    for (unsigned i = 0; i < VARIANT_COUNT; i++) {
        (void)snprintf(names[i], sizeof names[i], "%s.%u", symbol, 2U << i);
        used += (size_t)snprintf(list + used, sizeof list - used, "%s_ZGV_LLVM_N%uv_%s(%s)", i ? "," : "",
                                 2U << i, symbol, names[i]);
    }
    for (LLVMUseRef use = LLVMGetFirstUse(scalar); use; use = LLVMGetNextUse(use))
        ir_set_text_attribute(unit, LLVMGetUser(use), "vector-function-abi-variant", list);
    for (unsigned i = 0; i < VARIANT_COUNT; i++)
        variants[i] = define_variant(unit, scalar, names[i], 2U << i);
}

/* Nothing calls a variant until the vectoriser does, so LLVM must be told to keep it. */
static void offer_variants(compiler_unit *unit)
{
    LLVMValueRef variants[FAR_COUNT * VARIANT_COUNT];
    unsigned count = 0;
    for (size_t i = 0; i < FAR_COUNT; i++) {
        if (LLVMGetNamedFunction(unit->module, far_symbols[i])) {
            add_variants(unit, far_symbols[i], variants + count);
            count += VARIANT_COUNT;
        }
    }
    if (!count)
        return;
    LLVMValueRef list = LLVMConstArray2(unit->pointer_type, variants, count);
    LLVMValueRef kept = LLVMAddGlobal(unit->module, LLVMTypeOf(list), "llvm.compiler.used");
    LLVMSetInitializer(kept, list);
    LLVMSetLinkage(kept, LLVMAppendingLinkage);
    LLVMSetSection(kept, "llvm.metadata");
}

void math_library_link(compiler_unit *unit)
{
    size_t call_count = unit_failed(unit) ? 0 : count_unlinked_calls(unit);
    if (!call_count)
        return;
    if (!link_bitcode(unit)) {
        if (!unit_failed(unit))
            (void)situ_fail(&unit->failure, SITU_INTERNAL, "LLVM cannot link Math's functions");
        return;
    }
    bool inlines = !unit->for_dpu && call_count <= MOST_INLINED_CALLS;
    IR_EACH_FUNCTION (function, unit) {
        if (LLVMGetLinkage(function) != LLVMLinkOnceODRLinkage)
            continue;
        LLVMSetLinkage(function, unit->for_dpu ? LLVMInternalLinkage : LLVMPrivateLinkage);
        if (inlines && !is_never_inlined(function))
            ir_set_attribute(unit, function, "alwaysinline", 0);
    }
    if (inlines)
        offer_variants(unit);
}
