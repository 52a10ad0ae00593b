/* A unit's life: its LLVM module, and the translation of its functions. */
#include "compiler/ir/unit.h"

#include <string.h>

#include <llvm-c/BitWriter.h>

#include "compiler/ir/ir.h"
#include "compiler/methods/plan.h"
#include "compiler/methods/translate.h"

/* A call is guessed better once the unit's own allocations are known, which takes another try. */
enum { MAX_TRIES = 3 };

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
                      ir_text_node(unit, features));
    unit->answer_type = LLVMIntPtrTypeInContext(unit->context, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(triple);
}

static void begin_debug_information(compiler_unit *unit)
{
    static const char version[] = "Debug Info Version";
    LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorWarning, version, strlen(version),
                      LLVMValueAsMetadata(ir_int(unit, LLVMDebugMetadataVersion())));
    unit->debug_builder = LLVMCreateDIBuilder(unit->module);
    unit->debug_file = LLVMDIBuilderCreateFile(unit->debug_builder, "sites", strlen("sites"), "", 0);
    /* LLVM's DebugDirectivesOnly, which follows the last kind that its C header names: .loc and no sections.
     */
    LLVMDWARFEmissionKind kind = LLVMDWARFEmissionLineTablesOnly + unit->for_dpu;
    LLVMDIBuilderCreateCompileUnit(unit->debug_builder, LLVMDWARFSourceLanguageJava, unit->debug_file, "", 0,
                                   true, "", 0, 0, "", 0, kind, 0, false, false, "", 0, "", 0);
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

compiler_unit *unit_create(compiler *owner)
{
    compiler_unit *unit = calloc(1, sizeof *unit);
    if (!unit)
        return NULL;
    *unit = (compiler_unit){.owner = owner, .for_dpu = owner->target == COMPILE_FOR_DPU};
    begin_module(unit);
    return unit;
}

static void export(compiler_unit *unit, LLVMValueRef function, const compiler_request *request)
{
    size_t length;
    const char *name = LLVMGetValueName2(unit->functions.items[0]->value, &length);
    unit->symbol =
        arena_format(&unit->memory, "%s.%s%u", name, request->is_entry ? "entry" : "unit", request->serial);
    if (!unit_check_memory(unit, unit->symbol != NULL))
        return;
    LLVMSetValueName2(function, unit->symbol, strlen(unit->symbol));
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMSetVisibility(function, unit->for_dpu ? LLVMDefaultVisibility : LLVMProtectedVisibility);
}

static void translate_functions(compiler_unit *unit, const compiler_request *request)
{
    const unit_function *root = plan_root(unit, (unit_callee){request->method, request->receiver});
    if (!root)
        return;
    export(unit, request->is_entry ? translate_entry(unit, root) : root->value, request);
    for (size_t i = 0; i < unit->functions.count && !unit_failed(unit); i++) {
        const unit_function *function = unit->functions.items[i];
        (function->body.kind == JAVA_BODY_BYTECODE ? translate_bytecode : translate_foreign)(unit, function);
    }
}

static compiler_unit *translate_once(compiler *self, const compiler_request *request)
{
    compiler_unit *unit = unit_create(self);
    if (!unit)
        return NULL;
    begin_debug_information(unit);
    translate_functions(unit, request);
    LLVMDIBuilderFinalize(unit->debug_builder);
    return unit;
}

situ_status compiler_translate(compiler *self, const compiler_request *request, compiler_unit **out,
                               situ_error *error)
{
    for (int tries = 1;; tries++) {
        size_t known_classes = self->instantiated.count;
        compiler_unit *unit = translate_once(self, request);
        if (!unit)
            return situ_fail_memory(error);
        if (unit_failed(unit)) {
            *error = unit->failure;
            compiler_unit_destroy(unit);
            return error->status;
        }
        if (tries == MAX_TRIES || self->instantiated.count == known_classes) {
            *out = unit;
            return SITU_OK;
        }
        compiler_unit_destroy(unit);
    }
}

void compiler_unit_destroy(compiler_unit *unit)
{
    if (unit->identity)
        LLVMDisposeMemoryBuffer(unit->identity);
    if (unit->debug_builder)
        LLVMDisposeDIBuilder(unit->debug_builder);
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeModule(unit->module);
    LLVMContextDispose(unit->context);
    vector_release(&unit->functions);
    vector_release(&unit->places);
    table_release(&unit->function_of_target);
    arena_release(&unit->memory);
    free(unit);
}

const char *compiler_unit_symbol(const compiler_unit *unit)
{
    return unit->symbol;
}

compiler_bytes compiler_unit_identity(compiler_unit *unit)
{
    if (!unit->identity)
        unit->identity = LLVMWriteBitcodeToMemoryBuffer(unit->module);
    return (compiler_bytes){LLVMGetBufferStart(unit->identity), LLVMGetBufferSize(unit->identity)};
}

const java_frame *compiler_unit_places(const compiler_unit *unit, size_t *count)
{
    *count = unit->places.count;
    return unit->places.items;
}
