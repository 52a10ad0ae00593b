/*
 * Runs LLVM's passes and its back end. A product for a DPU is RV32 assembly text, which dpu/codegen then maps
 * to DPU instructions. One for a cpu is an object file.
 *
 * These steps take most of the time of a compilation, so products are kept on disk. The key is the unit's IR
 * before any pass has run, which holds all that was known and guessed when it was built. A product that is
 * found is therefore never stale.
 */
#include "compiler/ir/passes.h"

#include <string.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/math_library.h"

void unit_run_passes(compiler_unit *unit, const char *passes)
{
    if (unit_failed(unit))
        return;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, true);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, true);
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMErrorRef failure = LLVMRunPasses(unit->module, passes, unit->owner->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!failure)
        return;
    char *message = LLVMGetErrorMessage(failure);
    (void)situ_fail(&unit->failure, SITU_INTERNAL, "LLVM refused its passes: %s", message);
    LLVMDisposeErrorMessage(message);
}

/* LLVM may crash on IR that is not valid. */
void unit_verify(compiler_unit *unit)
{
    char *message = NULL;
    if (!unit_failed(unit) && LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        (void)situ_fail(&unit->failure, SITU_INTERNAL, "the IR of %s is not valid: %s", unit->symbol,
                        message);
    LLVMDisposeMessage(message);
}

static compiler_product *pack(const compiler_sites *sites, LLVMMemoryBufferRef code)
{
    compiler_product header = {(uint32_t)sites->count, (uint32_t)LLVMGetBufferSize(code)};
    compiler_product *product = malloc(compiler_product_bytes(&header));
    if (!product)
        return NULL;
    *product = header;
    if (sites->count)
        memcpy(product->sites, sites->items, sites->count * sizeof *sites->items);
    memcpy(product->sites + sites->count, LLVMGetBufferStart(code), header.code_bytes);
    return product;
}

static void emit(compiler_unit *unit, const compiler_sites *sites, compiler_product **out)
{
    /* No unwinder reads tables here. Until now, this would have let LLVM move stores past a throw. */
    IR_EACH_FUNCTION (function, unit)
        ir_set_attribute(unit, function, "nounwind", 0);
    char *message;
    LLVMMemoryBufferRef code;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->owner->machine, unit->module,
                                            unit->for_dpu ? LLVMAssemblyFile : LLVMObjectFile, &message,
                                            &code)) {
        (void)situ_fail(&unit->failure, SITU_INTERNAL, "LLVM made no code for %s: %s", unit->symbol, message);
        LLVMDisposeMessage(message);
        return;
    }
    if (!unit_failed(unit)) {
        *out = pack(sites, code);
        unit_check_memory(unit, *out != NULL);
    }
    LLVMDisposeMemoryBuffer(code);
}

situ_status unit_emit(compiler_unit *unit, const compiler_sites *sites, compiler_product **out,
                      situ_error *error)
{
    if (unit->for_dpu) /* They are ready as they are, and no pass for a DPU need know of them. */
        math_library_link(unit);
    if (!unit_failed(unit))
        emit(unit, sites ? sites : &(compiler_sites){0}, out);
    return unit_status(unit, error);
}

situ_status unit_product(compiler_unit *unit, product_generator *generate, compiler_product **out,
                         situ_error *error)
{
    const code_cache *cache = unit->owner->cache;
    compiler_bytes key = unit_identity(unit);
    void *stored;
    size_t stored_bytes;
    if (code_cache_get(cache, key.bytes, key.size_bytes, &stored, &stored_bytes)) {
        *out = stored;
        return SITU_OK;
    }
    SITU_TRY(generate(unit, out, error));
    code_cache_put(cache, key.bytes, key.size_bytes, *out, compiler_product_bytes(*out));
    return SITU_OK;
}
