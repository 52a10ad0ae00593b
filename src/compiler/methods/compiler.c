/*
 * Translates a unit: first its root, and then each function that a call in the unit has added to the list
 * (callees.h), until no more are added.
 *
 * Calls are guessed from the classes that are known to have instances (guess.h), and each `new` in the unit
 * may add such a class. A method that calls `shape.area()` before the line that makes a Circle would miss
 * that guess. So a unit that added classes is thrown away and translated again, up to MAX_TRIES times.
 */
#include "compiler/methods/compiler.h"

#include <string.h>

#include "bytecode/classfile/world.h"
#include "compiler/ir/passes.h"
#include "compiler/methods/adapters.h"
#include "compiler/methods/callees.h"
#include "compiler/methods/generate.h"
#include "compiler/methods/guess.h"
#include "compiler/methods/translate.h"

/* A call is guessed better once the unit's own allocations are known, which takes another try. */
enum { MAX_TRIES = 3 };

struct method_compiler {
    compiler *shared;
    java_world *world;
    known_classes instantiated;
};

situ_status method_compiler_create(java_world *world, compiler_target target, const char *features,
                                   method_compiler **out, situ_error *error)
{
    compiler *shared;
    SITU_TRY(compiler_create(target, features, &shared, error));
    method_compiler *self = malloc(sizeof *self);
    if (!self) {
        compiler_destroy(shared);
        return situ_fail_memory(error);
    }
    *self = (method_compiler){.shared = shared, .world = world};
    *out = self;
    return SITU_OK;
}

situ_status method_compiler_note_instance(method_compiler *self, java_class *class, situ_error *error)
{
    return guess_note_instance(&self->instantiated, class, error);
}

static void begin_debug_information(method_unit *unit)
{
    static const char version[] = "Debug Info Version";
    LLVMAddModuleFlag(unit->base.module, LLVMModuleFlagBehaviorWarning, version, strlen(version),
                      LLVMValueAsMetadata(ir_int(&unit->base, LLVMDebugMetadataVersion())));
    unit->debug_builder = LLVMCreateDIBuilder(unit->base.module);
    unit->debug_file = LLVMDIBuilderCreateFile(unit->debug_builder, "sites", strlen("sites"), "", 0);
    /* For a DPU, DebugDirectivesOnly: .loc and no sections. It follows the last kind in LLVM's C header. */
    LLVMDWARFEmissionKind kind = LLVMDWARFEmissionLineTablesOnly + unit->base.for_dpu;
    LLVMDIBuilderCreateCompileUnit(unit->debug_builder, LLVMDWARFSourceLanguageJava, unit->debug_file, "", 0,
                                   true, "", 0, 0, "", 0, kind, 0, false, false, "", 0, "", 0);
}

static void export_root(compiler_unit *unit, const unit_function *root, const compiler_request *request)
{
    LLVMValueRef function = request->is_entry ? translate_entry(unit, root) : root->value;
    size_t length;
    const char *name = LLVMGetValueName2(root->value, &length);
    unit->symbol =
        arena_format(&unit->memory, "%s.%s%u", name, request->is_entry ? "entry" : "unit", request->serial);
    if (!unit_check_memory(unit, unit->symbol != NULL))
        return;
    LLVMSetValueName2(function, unit->symbol, strlen(unit->symbol));
    unit_export(unit, function);
}

static void translate_functions(method_unit *methods, const compiler_request *request)
{
    compiler_unit *unit = &methods->base;
    const unit_function *root = callees_add_root(unit, (unit_callee){request->method, request->receiver},
                                                 request->examples ? request->examples->arguments : NULL);
    if (!root)
        return;
    export_root(unit, root, request);
    for (size_t i = 0; i < methods->functions.count && !unit_failed(unit); i++) {
        const unit_function *function = methods->functions.items[i];
        (function->body.kind == JAVA_BODY_BYTECODE ? translate_bytecode : translate_foreign)(unit, function);
    }
}

static method_unit *translate_once(method_compiler *self, const compiler_request *request)
{
    method_unit *unit = method_unit_of(unit_create(self->shared, sizeof *unit));
    if (!unit)
        return NULL;
    unit->world = self->world;
    unit->instantiated = &self->instantiated;
    unit->examples = request->examples;
    unit->array_forms = request->array_forms;
    if (java_world_is_for_loops(self->world)) /* The same IR is lowered otherwise, so the cache must tell. */
        LLVMSetSourceFileName(unit->base.module, "loop", strlen("loop"));
    begin_debug_information(unit);
    translate_functions(unit, request);
    LLVMDIBuilderFinalize(unit->debug_builder);
    return unit;
}

situ_status method_unit_translate(method_compiler *self, const compiler_request *request, method_unit **out,
                                  situ_error *error)
{
    for (int tries = 1;; tries++) {
        size_t known_before = self->instantiated.list.count;
        method_unit *unit = translate_once(self, request);
        if (!unit)
            return situ_fail_memory(error);
        if (unit_status(&unit->base, error) != SITU_OK) {
            method_unit_destroy(unit);
            return error->status;
        }
        if (tries == MAX_TRIES || self->instantiated.list.count == known_before) {
            *out = unit;
            return SITU_OK;
        }
        method_unit_destroy(unit);
    }
}

void method_unit_destroy(method_unit *unit)
{
    LLVMDisposeDIBuilder(unit->debug_builder);
    vector_release(&unit->functions);
    vector_release(&unit->places);
    table_release(&unit->function_of_target);
    unit_destroy(&unit->base);
}

situ_status method_unit_generate(method_unit *unit, compiler_product **out, situ_error *error)
{
    return unit_product(&unit->base, generate_methods, out, error);
}
