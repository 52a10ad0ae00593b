/*
 * A kernel is a function that tasklet 0 runs. It reads the copies of arrays into WRAM, and then has the group
 * of tasklets work in up to three rounds: they clear the copies of summed arrays, run an iteration range
 * each, and add the copies to the arrays. To run its range, a tasklet fetches its words from the batch area,
 * runs the nest (loops.c), and writes back the words that hold results.
 *
 * The function that runs a range is the module's first and the entry is its last, so that the two addresses
 * enclose all of the kernel's code.
 */
#include "compiler/kernels/dpu/kernel.h"

#include <stddef.h>
#include <string.h>

#include "compiler/ir/dpu_arithmetic.h"
#include "compiler/ir/dpu_longs.h"
#include "compiler/ir/dpu_transfer.h"
#include "compiler/ir/passes.h"
#include "compiler/kernels/dpu/loops.h"
#include "dpu/codegen/codegen.h"
#include "dpu/codegen/target.h"
#include "vm/kernels/support.h"
#include "vm/protocol.h"

#define SIMPLIFY "simplifycfg<no-speculate-blocks>"
#define FRAME_LIMIT "frame-limit"

/*
 * Branches stay branches. "sink" would move each sum to the end of an unrolled loop, and so spill its terms.
 */
static const char passes[] =
    "function(sroa,early-cse<memssa>," SIMPLIFY "," PASS_COMBINE
    ",jump-threading,correlated-propagation," SIMPLIFY ",loop-mssa(licm,loop-rotate,licm),gvn," PASS_COMBINE
    ",jump-threading,dse,adce," SIMPLIFY ",break-crit-edges)";

static LLVMValueRef begin_function(compiler_unit *unit, const char *name, bool is_work)
{
    LLVMTypeRef parameters[] = {unit->pointer_type, unit->int_type};
    LLVMValueRef function = LLVMAddFunction(
        unit->module, name, LLVMFunctionType(unit->void_type, parameters, is_work ? 2 : 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_set_text_attribute(unit, function, CODEGEN_NO_TABLES, "true");
    ir_set_text_attribute(unit, function, "no-builtins", "");
    ir_begin_function(unit, function);
    return function;
}

static LLVMValueRef wram_at(const compiler_unit *unit, uint32_t address)
{
    return LLVMConstIntToPtr(ir_int(unit, address), unit->pointer_type);
}

static bool is_summed_copy(const dpu_array *array)
{
    return array->is_summed && array->copy != DPU_COPY_NONE;
}

static bool has_summed_copies(const dpu_plan *plan)
{
    for (size_t i = 0; i < plan->source->arrays.count; i++) {
        if (is_summed_copy(&plan->arrays[i]))
            return true;
    }
    return false;
}

/* A tasklet with no iteration range then has no rows either. */
static LLVMValueRef build_clearing(compiler_unit *unit, const dpu_plan *plan)
{
    LLVMValueRef function = begin_function(unit, "clear_sums", true);
    LLVMValueRef area = LLVMGetParam(function, 0);
    for (const dpu_array *array = plan->arrays; array < plan->arrays + plan->source->arrays.count; array++) {
        if (!is_summed_copy(array))
            continue;
        bool is_own = array->copy == DPU_COPY_PRIVATE;
        LLVMBuildStore(unit->builder, LLVMConstNull(unit->long_type),
                       ir_offset(unit, area, array->rows_place));
        ir_call(
            unit, "vm_copy_clear", unit->void_type,
            IR_VALUES(is_own ? ir_offset(unit, area, array->copy_place) : wram_at(unit, array->copy_place),
                      ir_int(unit, array->copy_bytes), is_own ? ir_int(unit, 0) : LLVMGetParam(function, 1),
                      ir_int(unit, is_own ? 1 : plan->tasklets)));
    }
    LLVMBuildRetVoid(unit->builder);
    return function;
}

static vm_sum_kind sum_kind_of(java_kind element)
{
    if (java_kind_is_floating(element))
        return element == JAVA_FLOAT ? VM_SUM_FLOATS : VM_SUM_DOUBLES;
    return (vm_sum_kind)(VM_SUM_BYTES + java_kind_shift(element));
}

static LLVMValueRef build_adding(compiler_unit *unit, const dpu_plan *plan)
{
    LLVMValueRef function = begin_function(unit, "add_sums", true);
    for (const dpu_array *array = plan->arrays; array < plan->arrays + plan->source->arrays.count; array++) {
        if (!is_summed_copy(array))
            continue;
        bool is_own = array->copy == DPU_COPY_PRIVATE;
        ir_call(unit, "vm_copy_add", unit->void_type,
                IR_VALUES(wram_at(unit, array->copy_place + (is_own ? plan->first_area : 0)),
                          ir_int(unit, is_own ? plan->tasklets : 1),
                          ir_int(unit, sum_kind_of(array->element)), ir_int(unit, array->rows_place),
                          LLVMGetParam(function, 1)));
    }
    LLVMBuildRetVoid(unit->builder);
    return function;
}

static bool allocate(dpu_builder *self)
{
    compiler_unit *unit = self->unit;
    const nest *source = self->plan->source;
    self->nodes = UNIT_NEW(unit, dpu_built_node, source->nodes.count);
    self->origins = UNIT_NEW(unit, LLVMValueRef, source->arrays.count + 1);
    self->copies = UNIT_NEW(unit, LLVMValueRef, source->arrays.count + 1);
    self->lengths = UNIT_NEW(unit, LLVMValueRef, source->arrays.count + 1);
    self->starts = UNIT_NEW(unit, LLVMValueRef, self->plan->tile_count + 1);
    self->positions = UNIT_NEW(unit, LLVMValueRef, self->plan->stream_count + 1);
    return !unit_failed(unit);
}

static LLVMValueRef build_iterations(compiler_unit *unit, const dpu_plan *plan)
{
    LLVMValueRef function = begin_function(unit, "run_iterations", true);
    dpu_builder self = {.unit = unit, .plan = plan, .area = LLVMGetParam(function, 0)};
    const char *limit = arena_format(&unit->memory, "%u", plan->frame_bytes);
    if (!unit_check_memory(unit, limit != NULL) || !allocate(&self))
        return function;
    ir_set_text_attribute(unit, function, FRAME_LIMIT, limit);
    size_t words_bytes = kernel_word_count(plan->source) * sizeof(uint64_t);
    LLVMValueRef words =
        dpu_add_product(&self, ir_int(unit, VM_BATCH_AREA), LLVMGetParam(function, 1), (int64_t)words_bytes);
    dpu_transfer(unit, false, dpu_word_place(&self, 0), words, words_bytes);
    size_t count_word = kernel_count_word(plan->source);
    LLVMValueRef count = LLVMBuildLoad2(unit->builder, unit->int_type, dpu_word_place(&self, count_word), "");
    ir_merge done = ir_merge_new(unit, unit->void_type);
    ir_merge_add_if(unit, &done, ir_compare(unit, LLVMIntEQ, count, 0), NULL);
    dpu_build_nest(&self, count);
    dpu_transfer(unit, true, dpu_word_place(&self, 0), words, count_word * sizeof(uint64_t));
    ir_merge_finish(unit, &done, NULL);
    LLVMBuildRetVoid(unit->builder);
    return function;
}

static void read_copies(compiler_unit *unit, const dpu_plan *plan)
{
    for (size_t i = 0; i < plan->source->arrays.count; i++) {
        const dpu_array *array = &plan->arrays[i];
        size_t word = kernel_array_word(plan->source, i) + KERNEL_ADDRESS;
        if (array->copy != DPU_COPY_NONE && !array->is_summed)
            ir_call(unit, "vm_copy_read", unit->void_type,
                    IR_VALUES(wram_at(unit, array->copy_place), ir_int(unit, array->copy_bytes),
                              ir_int(unit, (int64_t)(VM_BATCH_AREA + word * sizeof(uint64_t)))));
    }
}

static LLVMValueRef build_entry(compiler_unit *unit, const dpu_plan *plan)
{
    bool has_sums = has_summed_copies(plan);
    LLVMValueRef iterations = build_iterations(unit, plan);
    LLVMValueRef rounds[] = {has_sums ? build_clearing(unit, plan) : NULL, iterations,
                             has_sums ? build_adding(unit, plan) : NULL};
    LLVMValueRef entry = begin_function(unit, "kernel", false);
    ir_call(unit, "vm_tasklet_group_prepare", unit->void_type,
            IR_VALUES(wram_at(unit, plan->first_area), ir_int(unit, plan->area_bytes),
                      ir_int(unit, plan->tasklets), iterations, entry));
    read_copies(unit, plan);
    for (size_t i = 0; i < sizeof rounds / sizeof *rounds; i++) {
        if (rounds[i])
            ir_call(unit, "vm_tasklet_group_run", unit->void_type, &rounds[i], 1);
    }
    LLVMBuildRetVoid(unit->builder);
    return entry;
}

situ_status dpu_kernel_build(kernel_factory *factory, const dpu_plan *plan, const char *symbol,
                             compiler_unit **out, situ_error *error)
{
    compiler_unit *unit;
    SITU_TRY(kernel_begin(factory, &unit, error));
    LLVMValueRef entry = build_entry(unit, plan);
    if (symbol) /* The code cache must tell it from the same code under its own name. */
        ir_set_text_attribute(unit, entry, "replaces", symbol);
    situ_status status = kernel_name(unit, entry, error);
    if (status == SITU_OK && symbol)
        LLVMSetValueName2(entry, symbol, strlen(symbol));
    if (status == SITU_OK)
        *out = unit;
    else
        unit_destroy(unit);
    return status;
}

static unsigned long frame_limit(const compiler_unit *unit)
{
    unsigned length;
    LLVMAttributeRef limit = LLVMGetStringAttributeAtIndex(
        LLVMGetFirstFunction(unit->module), LLVMAttributeFunctionIndex, FRAME_LIMIT, strlen(FRAME_LIMIT));
    return strtoul(LLVMGetStringAttributeValue(limit, &length), NULL, 10);
}

/* The module's first function is the one that runs iterations. */
static situ_status check_frame(const compiler_unit *unit, const compiler_product *product, situ_error *error)
{
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetFirstFunction(unit->module), &length);
    uint32_t frame_bytes;
    SITU_TRY(
        codegen_frame_bytes(compiler_product_code(product), product->code_bytes, name, &frame_bytes, error));
    if (frame_bytes > frame_limit(unit))
        return situ_fail(error, SITU_UNSUPPORTED, "it has more values at once than a tasklet has room for");
    return SITU_OK;
}

static situ_status generate(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    unit_verify(unit);
    unit_run_passes(unit, passes);
    if (!unit_failed(unit)) {
        dpu_lower_longs(unit);
        dpu_lower_arithmetic(unit->module);
    }
    compiler_product *product;
    SITU_TRY(unit_emit(unit, NULL, &product, error));
    situ_status status = check_frame(unit, product, error);
    if (status == SITU_OK)
        *out = product;
    else
        free(product);
    return status;
}

situ_status dpu_kernel_generate(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    return unit_product(unit, generate, out, error);
}
