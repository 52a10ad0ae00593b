#include "compiler/ir/unit.h"

#include <stdlib.h>
#include <string.h>

#include <llvm-c/BitWriter.h>

/* Without a handler, LLVM ends the process at an error. */
static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    compiler_unit *unit = context;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError || unit_failed(unit))
        return;
    char *message = LLVMGetDiagInfoDescription(diagnostic);
    (void)situ_fail(&unit->failure, SITU_INTERNAL, "LLVM: %s", message);
    LLVMDisposeMessage(message);
}

/* The machine's features are in the module too, so that they are part of its identity. */
static void describe_machine(compiler_unit *unit)
{
    LLVMTargetMachineRef machine = unit->owner->machine;
    char *triple = LLVMGetTargetMachineTriple(machine);
    char *features = LLVMGetTargetMachineFeatureString(machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(unit->module, triple);
    LLVMSetModuleDataLayout(unit->module, layout);
    LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorWarning, "features", strlen("features"),
                      LLVMMDStringInContext2(unit->context, features, strlen(features)));
    unit->intptr_type = LLVMIntPtrTypeInContext(unit->context, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(triple);
}

static void begin_module(compiler_unit *unit)
{
    LLVMContextRef context = unit->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, note_diagnostic, unit);
    LLVMContextSetDiscardValueNames(context, true);
    unit->module = LLVMModuleCreateWithNameInContext("unit", context);
    unit->builder = LLVMCreateBuilderInContext(context);
    unit->void_type = LLVMVoidTypeInContext(context);
    unit->byte_type = LLVMInt8TypeInContext(context);
    unit->short_type = LLVMInt16TypeInContext(context);
    unit->int_type = LLVMInt32TypeInContext(context);
    unit->long_type = LLVMInt64TypeInContext(context);
    unit->pointer_type = LLVMPointerTypeInContext(context, 0);
    describe_machine(unit);
}

compiler_unit *unit_create(compiler *owner, size_t size_bytes)
{
    compiler_unit *unit = calloc(1, size_bytes);
    if (!unit)
        return NULL;
    *unit = (compiler_unit){.owner = owner, .for_dpu = owner->target == COMPILE_FOR_DPU};
    begin_module(unit);
    return unit;
}

void unit_destroy(compiler_unit *unit)
{
    if (unit->identity)
        LLVMDisposeMemoryBuffer(unit->identity);
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeModule(unit->module);
    LLVMContextDispose(unit->context);
    arena_release(&unit->memory);
    free(unit);
}

void unit_export(const compiler_unit *unit, LLVMValueRef function)
{
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMSetVisibility(function, unit->for_dpu ? LLVMDefaultVisibility : LLVMProtectedVisibility);
}

compiler_bytes unit_identity(compiler_unit *unit)
{
    if (!unit->identity)
        unit->identity = LLVMWriteBitcodeToMemoryBuffer(unit->module);
    return (compiler_bytes){LLVMGetBufferStart(unit->identity), LLVMGetBufferSize(unit->identity)};
}
