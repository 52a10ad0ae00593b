/*
 * The order of the passes over a unit of methods:
 *
 *     1. LLVM inlines and optimises, with the heap as plain loads and stores and the placeholders as calls.
 *        For a cpu, Math's functions come in half way, when their calls have left the loops that they can.
 *     2. For a DPU, loads that never change leave their loops (dpu/hoisting.c).
 *     3. The placeholders are inlined (expansion.c), and references to arrays are kept alive (keep_alive.c).
 *     4. For a DPU, loops get windows (dpu/loop_windows.c) and other heap accesses become DMAs (dpu/dma.c).
 *        LLVM tidies up, and the arithmetic is spelt out (ir/dpu_longs.c, ir/dpu_arithmetic.c).
 *     5. The sites are numbered (sites.c). Code for a cpu gets its stack checks (ir/cpu_lowering.c).
 *
 * LLVM cannot see through a DMA, so those come late. By then the accesses of inlined callees lie side by
 * side, and one DMA can serve them all.
 */
#include "compiler/methods/generate.h"

#include "bytecode/classfile/world.h"
#include "compiler/ir/cpu_lowering.h"
#include "compiler/ir/dpu_arithmetic.h"
#include "compiler/ir/dpu_longs.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/math_library.h"
#include "compiler/ir/passes.h"
#include "compiler/methods/dpu/dma.h"
#include "compiler/methods/dpu/hoisting.h"
#include "compiler/methods/dpu/loop_windows.h"
#include "compiler/methods/element_counts.h"
#include "compiler/methods/expansion.h"
#include "compiler/methods/keep_alive.h"
#include "compiler/methods/polls.h"
#include "compiler/methods/runtime.h"
#include "compiler/methods/sites.h"
#include "compiler/methods/unit.h"

/* Nothing here unrolls, vectorises or makes tables and library calls: a DPU has little room for code. */
static const char dpu_passes[] =
    "function(sroa,early-cse,simplifycfg," PASS_COMBINE "),"
    "cgscc(inline,function-attrs,function(sroa,early-cse<memssa>,correlated-propagation,"
    "simplifycfg," PASS_COMBINE ")),"
    "globaldce,"
    "function(jump-threading,reassociate,loop-mssa(licm,loop-rotate,licm),simplifycfg," PASS_COMBINE ","
    "loop(indvars,loop-deletion),gvn,sccp,correlated-propagation,dse,adce,simplifycfg," PASS_COMBINE
    ",break-crit-edges)";

/*
 * Before LLVM's own passes reshape them, loops lose their checks: those that never change, and then indexes.
 */
static const char cpu_passes[] =
    "function(sroa,early-cse,simplifycfg," PASS_COMBINE "),"
    "cgscc(inline,function(sroa,early-cse<memssa>,simplifycfg," PASS_COMBINE ")),"
    "globaldce,"
    "function(loop-mssa(licm,loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg," PASS_COMBINE ","
    "irce,simplifycfg)";
/* A resident array's positions are longs, which follow a counter only once that is a long too. */
static const char position_passes[] = "function(loop(indvars)," PASS_COMBINE ",irce,simplifycfg)";
static const char late_cpu_passes[] = "default<O2>";
static const char unrolling_passes[] =
    "function(simplifycfg,loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>"
    "," PASS_COMBINE ",simplifycfg,break-crit-edges)";
static const char inlining_passes[] = "always-inline,function(instsimplify,adce,simplifycfg)";
static const char before_dma_passes[] = "function(break-crit-edges)";
static const char after_windows_passes[] =
    "always-inline,function(sroa,instsimplify,adce,simplifycfg,break-crit-edges)";
static const char after_dma_passes[] = "function(early-cse,dse,adce,simplifycfg,break-crit-edges)";

static void run_on_functions(compiler_unit *unit, void (*pass)(compiler_unit *unit, LLVMValueRef function))
{
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    IR_EACH_FUNCTION (function, unit) {
        if (!LLVMIsDeclaration(function) && !unit_failed(unit))
            pass(unit, function);
    }
}

static void give_windows(compiler_unit *unit)
{
    bool has_windows = false;
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    IR_EACH_FUNCTION (function, unit) {
        if (!LLVMIsDeclaration(function) && !unit_failed(unit))
            has_windows |= pass_give_windows(unit, function);
    }
    if (has_windows) {
        unit_verify(unit);
        unit_run_passes(unit, after_windows_passes);
    }
}

static void lower_for_dpu(compiler_unit *unit)
{
    unit_run_passes(unit, before_dma_passes);
    give_windows(unit);
    run_on_functions(unit, pass_lower_to_dma);
    unit_verify(unit);
    unit_run_passes(unit, after_dma_passes);
    dpu_lower_long_comparisons(unit);
    dpu_lower_arithmetic(unit->module);
}

static void optimize(compiler_unit *unit)
{
    unit_verify(unit);
    unit_run_passes(unit, unit->for_dpu ? dpu_passes : cpu_passes);
    if (LLVMGetNamedFunction(unit->module, PLACEHOLDER_VIEW))
        unit_run_passes(unit, position_passes);
    if (!unit->for_dpu) {
        math_library_link(unit);
        unit_run_passes(unit, late_cpu_passes);
    }
    if (method_unit_of(unit)->unrolled_loop)
        unit_run_passes(unit, unrolling_passes);
    if (unit_failed(unit))
        return;
    if (unit->for_dpu)
        run_on_functions(unit, pass_hoist_loads);
    if (java_world_is_for_loops(method_unit_of(unit)->world)) {
        run_on_functions(unit, pass_count_elements);
        unit_run_passes(unit, "function(mem2reg)");
        run_on_functions(unit, pass_add_polls);
    }
    pass_expand(unit);
    unit_run_passes(unit, inlining_passes);
    run_on_functions(unit, pass_keep_arrays_alive);
    if (unit->for_dpu)
        lower_for_dpu(unit);
}

situ_status generate_methods(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    compiler_sites sites = {0};
    optimize(unit);
    if (!unit_failed(unit))
        pass_number_sites(unit, &sites);
    if (!unit_failed(unit) && !unit->for_dpu)
        (void)cpu_lower_module(unit->module, &unit->failure);
    situ_status status = unit_emit(unit, &sites, out, error);
    vector_release(&sites);
    return status;
}
