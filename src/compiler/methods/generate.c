/* From a unit's IR to its product: LLVM's passes and the compiler's own, in order. */
#include <string.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/ir/cpu_lowering.h"
#include "compiler/ir/dpu_arithmetic.h"
#include "compiler/ir/dpu_longs.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/passes.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Nothing here unrolls, vectorises or makes tables and library calls: a DPU has little room for code. */
static const char dpu_passes[] =
    "function(sroa,early-cse,simplifycfg," COMBINE "),"
    "cgscc(inline,function-attrs,function(sroa,early-cse<memssa>,correlated-propagation,simplifycfg," COMBINE
    ")),"
    "globaldce,"
    "function(jump-threading,reassociate,loop-mssa(licm,loop-rotate,licm),simplifycfg," COMBINE ","
    "loop(indvars,loop-deletion),gvn,sccp,correlated-propagation,dse,adce,simplifycfg," COMBINE
    ",break-crit-edges)";

/* Before LLVM's own passes reshape them, loops lose their checks: those that never change, and then indexes.
 */
static const char cpu_passes[] =
    "function(sroa,early-cse,simplifycfg," COMBINE "),"
    "cgscc(inline,function(sroa,early-cse<memssa>,simplifycfg," COMBINE ")),"
    "globaldce,"
    "function(loop-mssa(licm,loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg," COMBINE ","
    "irce,simplifycfg),"
    "default<O2>";
static const char unrolling_passes[] =
    "function(simplifycfg,loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>"
    "," COMBINE ",simplifycfg,break-crit-edges)";
static const char inlining_passes[] = "always-inline,function(instsimplify,adce,simplifycfg)";
static const char before_dma_passes[] = "function(break-crit-edges)";
static const char after_tiling_passes[] =
    "always-inline,function(sroa,instsimplify,adce,simplifycfg,break-crit-edges)";
static const char after_dma_passes[] = "function(early-cse,dse,adce,simplifycfg,break-crit-edges)";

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

static void run_on_functions(compiler_unit *unit, void (*pass)(compiler_unit *unit, LLVMValueRef function))
{
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    IR_EACH_FUNCTION (function, unit) {
        if (!LLVMIsDeclaration(function) && !unit_failed(unit))
            pass(unit, function);
    }
}

static void optimize(compiler_unit *unit)
{
    unit_verify(unit);
    unit_run_passes(unit, unit->for_dpu ? dpu_passes : cpu_passes);
    if (unit->unrolled_loop)
        unit_run_passes(unit, unrolling_passes);
    if (unit_failed(unit))
        return;
    if (unit->for_dpu)
        run_on_functions(unit, pass_hoist_loads);
    pass_expand(unit);
    unit_run_passes(unit, inlining_passes);
    run_on_functions(unit, pass_keep_arrays_alive);
    if (unit->for_dpu) {
        unit_run_passes(unit, before_dma_passes);
        run_on_functions(unit, pass_tile_loops);
        if (unit->has_windows) {
            unit_verify(unit);
            unit_run_passes(unit, after_tiling_passes);
        }
        run_on_functions(unit, pass_lower_to_dma);
        unit_verify(unit);
        unit_run_passes(unit, after_dma_passes);
        dpu_lower_long_comparisons(unit);
        dpu_lower_arithmetic(unit->module);
    }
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

situ_status unit_emit(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    if (!unit_failed(unit))
        emit(unit, &(compiler_sites){0}, out);
    if (unit_failed(unit))
        *error = unit->failure;
    return unit->failure.status;
}

situ_status compiler_generate(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    compiler_sites sites = {0};
    optimize(unit);
    if (!unit_failed(unit))
        pass_number_sites(unit, &sites);
    if (!unit_failed(unit) && !unit->for_dpu)
        (void)cpu_lower_module(unit->module, &unit->failure);
    if (!unit_failed(unit))
        emit(unit, &sites, out);
    vector_release(&sites);
    if (unit_failed(unit))
        *error = unit->failure;
    return unit->failure.status;
}
