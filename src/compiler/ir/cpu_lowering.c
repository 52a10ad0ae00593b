/*
 * Makes optimised methods safe to run on a cpu device's stack, and possible to trace back.
 *
 * Endless recursion must end in a StackOverflowError. The stack lies so that one bit of the stack pointer is
 * set while there is room, and each block tests that bit before its first call that may recurse.
 *
 * A backtrace follows frame pointers, and looks each return address up in the line table. So every function
 * that calls keeps a frame pointer, no call becomes a jump, and no two calls are merged into one.
 */
#include "compiler/ir/cpu_lowering.h"

#include <stdbool.h>
#include <string.h>

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "vm/cpu/layout.h"

typedef struct {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef procedure_type;
    LLVMValueRef stack_check;
} lowering;

static void add_flag(const lowering *state, LLVMValueRef function_or_call, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(state->context, kind, 0);
    if (LLVMIsAFunction(function_or_call))
        LLVMAddAttributeAtIndex(function_or_call, LLVMAttributeFunctionIndex, attribute);
    else
        LLVMAddCallSiteAttribute(function_or_call, LLVMAttributeFunctionIndex, attribute);
}

static void build_overflow(const lowering *state)
{
    const char *name = "vm_raise_stack_overflow";
    LLVMValueRef raise = LLVMGetNamedFunction(state->module, name);
    if (!raise)
        raise = LLVMAddFunction(state->module, name, state->procedure_type);
    LLVMValueRef call = LLVMBuildCall2(state->builder, state->procedure_type, raise, NULL, 0, "");
    add_flag(state, call, "noreturn");
    add_flag(state, call, "nomerge");
    LLVMBuildUnreachable(state->builder);
}

static LLVMValueRef build_stack_has_room(const lowering *state)
{
    LLVMTypeRef pointer = LLVMPointerTypeInContext(state->context, 0);
    LLVMTypeRef word = LLVMInt32TypeInContext(state->context);
    const char *name = "llvm.stacksave";
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef read = LLVMGetIntrinsicDeclaration(state->module, id, &pointer, 1);
    LLVMValueRef stack = LLVMBuildCall2(state->builder, LLVMGlobalGetValueType(read), read, NULL, 0, "");
    LLVMValueRef bit = LLVMBuildAnd(state->builder, LLVMBuildPtrToInt(state->builder, stack, word, ""),
                                    LLVMConstInt(word, VM_CPU_STACK_BYTES, false), "");
    return LLVMBuildIsNotNull(state->builder, bit, "");
}

/* The C API cannot split a block, so the check is a function that gets inlined. */
static LLVMValueRef define_stack_check(const lowering *state)
{
    LLVMValueRef check = LLVMAddFunction(state->module, "check.stack", state->procedure_type);
    LLVMSetLinkage(check, LLVMPrivateLinkage);
    add_flag(state, check, "alwaysinline");
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(state->context, check, "");
    LLVMBasicBlockRef room = LLVMAppendBasicBlockInContext(state->context, check, "");
    LLVMBasicBlockRef full = LLVMAppendBasicBlockInContext(state->context, check, "");
    LLVMPositionBuilderAtEnd(state->builder, entry);
    LLVMBuildCondBr(state->builder, build_stack_has_room(state), room, full);
    LLVMPositionBuilderAtEnd(state->builder, room);
    LLVMBuildRetVoid(state->builder);
    LLVMPositionBuilderAtEnd(state->builder, full);
    build_overflow(state);
    return check;
}

/* A function that is only declared is the runtime's, for which the reserve below the stack is enough. */
static bool may_recurse(LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    return !LLVMIsAInlineAsm(callee) && !(LLVMIsAFunction(callee) && LLVMIsDeclaration(callee));
}

static void lower_block(const lowering *state, LLVMBasicBlockRef block)
{
    bool checked = false;
    for (LLVMValueRef call = LLVMGetFirstInstruction(block); call; call = LLVMGetNextInstruction(call)) {
        if (!LLVMIsACallInst(call) || LLVMIsAIntrinsicInst(call))
            continue;
        add_flag(state, call, "nomerge");
        LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
        if (checked || !may_recurse(call))
            continue;
        LLVMPositionBuilderBefore(state->builder, call);
        LLVMSetCurrentDebugLocation2(state->builder, LLVMInstructionGetDebugLoc(call));
        LLVMBuildCall2(state->builder, state->procedure_type, state->stack_check, NULL, 0, "");
        checked = true;
    }
}

static void lower_function(const lowering *state, LLVMValueRef function)
{
    /* In one section, an offset in the line table names one place. */
    LLVMSetSection(function, ".text");
    LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "non-leaf");
    add_flag(state, function, "nounwind");
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        lower_block(state, block);
}

static situ_status inline_checks(LLVMModuleRef module, situ_error *error)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, "always-inline", NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (!failure)
        return SITU_OK;
    char *message = LLVMGetErrorMessage(failure);
    situ_error_set(error, SITU_INTERNAL, "cannot add stack checks: %s", message);
    LLVMDisposeErrorMessage(message);
    return SITU_INTERNAL;
}

situ_status cpu_lower_module(LLVMModuleRef module, situ_error *error)
{
    lowering state = {.module = module, .context = LLVMGetModuleContext(module)};
    state.builder = LLVMCreateBuilderInContext(state.context);
    state.procedure_type = LLVMFunctionType(LLVMVoidTypeInContext(state.context), NULL, 0, false);
    state.stack_check = define_stack_check(&state);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && function != state.stack_check)
            lower_function(&state, function);
    LLVMDisposeBuilder(state.builder);
    return inline_checks(module, error);
}
