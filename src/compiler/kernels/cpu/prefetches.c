#include "compiler/kernels/cpu/prefetches.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/ir/ir.h"

enum {
    AHEAD_BYTES = 2048,
    LINE_BYTES = 64,
    MOST_READS_OF_ELEMENT = 3, /* with more, as in a stencil, most loads find their elements in the cache */
};

static const char forwards[] = "scanned-forwards", backwards[] = "scanned-backwards";

/* The elements by which a load moves in each iteration of its loop, or 0 if that is not 1 or -1. */
static int64_t step_of(const kernel_request *request, const nest_node *load)
{
    const node_facts *known = &request->facts->nodes[load->number];
    int64_t step = 0;
    for (uint32_t i = 0; load->loop && i < load->operand_count; i++) {
        int64_t coefficient = known->subscripts[i].form.coefficients[load->loop->depth];
        if (!known->subscripts[i].is_linear ||
            (coefficient && i != request->layouts[load->index].adjacent_dimension))
            return 0;
        step += coefficient;
    }
    return llabs(step) == 1 ? step : 0;
}

static bool loads_from(const nest_facts *facts, const nest_node *node, uint32_t array)
{
    return node->operation == NEST_LOAD && facts_moves_element_of(facts, node, array);
}

/* Its stores would then wait for the prefetches. */
static bool writes_as_much(const nest_facts *facts, uint32_t array)
{
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (facts->arrays[i].is_written && facts_element_count(facts, i) >= facts_element_count(facts, array))
            return true;
    }
    return false;
}

static bool is_scanned(const nest_facts *facts, uint32_t array)
{
    double reads = 0;
    VECTOR_EACH (node, &facts->nest->nodes)
        reads += loads_from(facts, *node, array) ? facts->nodes[(*node)->number].runs : 0;
    return facts->nest->arrays.items[array].is_resident &&
           reads <= MOST_READS_OF_ELEMENT * facts_element_count(facts, array);
}

void prefetches_plan(compiler_unit *unit, const kernel_request *request, uint32_t array,
                     LLVMValueRef function, unsigned parameter)
{
    if (!is_scanned(request->facts, array) || writes_as_much(request->facts, array))
        return;
    VECTOR_EACH (node, &request->facts->nest->nodes) {
        if (!loads_from(request->facts, *node, array) || !step_of(request, *node))
            continue;
        const char *note = step_of(request, *node) > 0 ? forwards : backwards;
        LLVMAddAttributeAtIndex(
            function, 1 + parameter,
            LLVMCreateStringAttribute(unit->context, note, (unsigned)strlen(note), "", 0));
    }
}

static bool has_note(LLVMValueRef function, unsigned parameter, const char *note)
{
    return LLVMGetStringAttributeAtIndex(function, 1 + parameter, note, (unsigned)strlen(note));
}

/* 0 unless the place lies in an array that is scanned one way. */
static int direction_at(LLVMValueRef function, LLVMValueRef place)
{
    while (LLVMIsAGetElementPtrInst(place))
        place = LLVMGetOperand(place, 0);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (LLVMGetParam(function, i) == place)
            return has_note(function, i, forwards) - has_note(function, i, backwards);
    }
    return 0;
}

/* An unrolled loop has several loads for each line of the cache. Those of its second half need no prefetch.
 */
static bool shares_line(LLVMValueRef place)
{
    LLVMValueRef index = LLVMIsAGetElementPtrInst(place) ? LLVMGetOperand(place, 1) : NULL;
    return index && LLVMIsAConstantInt(index) &&
           llabs(LLVMConstIntGetSExtValue(index) * ir_step_bytes(place)) % LINE_BYTES >= LINE_BYTES / 2;
}

/* Scalar loops are slow enough for the processor's own fetching. */
static void add_prefetch(void *context, LLVMValueRef instruction)
{
    compiler_unit *unit = context;
    if (!LLVMIsALoadInst(instruction) || LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVectorTypeKind)
        return;
    LLVMValueRef place = ir_accessed_pointer(instruction);
    int direction = direction_at(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)), place);
    if (!direction || shares_line(place))
        return;
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMValueRef reads = ir_int(unit, 0), nearest_cache = ir_int(unit, 3), of_data = ir_int(unit, 1);
    LLVMValueRef distance = ir_int(unit, (int64_t)direction * AHEAD_BYTES); /* It may leave the array. */
    LLVMValueRef ahead = LLVMBuildGEP2(unit->builder, unit->byte_type, place, &distance, 1, "");
    ir_intrinsic(unit, "llvm.prefetch", IR_VALUES(ahead, reads, nearest_cache, of_data));
}

void prefetches_add(compiler_unit *unit)
{
    if (unit_failed(unit))
        return;
    IR_EACH_FUNCTION (function, unit)
        ir_visit(function, add_prefetch, unit);
}
