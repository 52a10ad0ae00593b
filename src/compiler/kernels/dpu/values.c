/*
 * A jump costs a DPU no more than any instruction, so predicates and choices become branches. A predicate is
 * a diagram of conditions (nests/lift/predicates.c), and each of its nodes becomes a block that tests one. A
 * value that only one node uses is computed by that user. So in `c ? x * y : 0`, the product is made only if
 * c holds.
 */
#include "compiler/kernels/dpu/values.h"

#include "compiler/kernels/dpu/operators.h"

static bool is_predicate(const nest_node *node)
{
    return node->operation == NEST_CHOOSE && node->kind == JAVA_BOOLEAN;
}

/* The two ways out of one branch on a predicate. */
typedef struct {
    LLVMBasicBlockRef holds, fails;
    uint32_t number;
} branch;

static LLVMBasicBlockRef block_deciding(dpu_builder *self, const nest_node *node, const branch *ways)
{
    if (node->operation == NEST_CONSTANT)
        return node->bits ? ways->holds : ways->fails;
    dpu_built_node *built = &self->nodes[node->number];
    if (built->branch == ways->number)
        return built->block;
    bool chooses = is_predicate(node);
    LLVMBasicBlockRef block = ir_new_block(self->unit);
    LLVMBasicBlockRef then = chooses ? block_deciding(self, node->operands[1], ways) : ways->holds;
    LLVMBasicBlockRef otherwise = chooses ? block_deciding(self, node->operands[2], ways) : ways->fails;
    ir_go_to(self->unit, block);
    LLVMBuildCondBr(self->unit->builder, self->nodes[(chooses ? node->operands[0] : node)->number].value,
                    then, otherwise);
    built->branch = ways->number;
    return built->block = block;
}

void dpu_leave_unless(dpu_builder *self, const nest_node *predicate, LLVMBasicBlockRef target)
{
    if (nest_is_true(predicate))
        return;
    LLVMBasicBlockRef here = ir_here(self->unit);
    branch ways = {ir_new_block(self->unit), target, ++self->branch_count};
    LLVMBasicBlockRef first = block_deciding(self, predicate, &ways);
    ir_go_to(self->unit, here);
    LLVMBuildBr(self->unit->builder, first);
    ir_go_to(self->unit, ways.holds);
}

void dpu_stop_if(dpu_builder *self, LLVMValueRef condition, LLVMValueRef completed)
{
    LLVMBasicBlockRef here = ir_here(self->unit);
    LLVMAddIncoming(self->stop.value, &completed, &here, 1);
    ir_branch_rarely_if(self->unit, condition, self->stop.block);
}

static LLVMValueRef truth(const dpu_builder *self, bool holds)
{
    return LLVMConstInt(kernel_type(self->unit, JAVA_BOOLEAN), holds, false);
}

static LLVMValueRef choose(dpu_builder *self, const nest_node *node)
{
    ir_merge after = ir_merge_new(self->unit, kernel_type(self->unit, node->kind));
    LLVMBasicBlockRef otherwise = ir_new_block(self->unit);
    bool decides = is_predicate(node);

    dpu_leave_unless(self, decides ? node : node->operands[0], otherwise);
    ir_merge_add(self->unit, &after, decides ? truth(self, true) : dpu_value(self, node->operands[1]));
    ir_go_to(self->unit, otherwise);
    return ir_merge_finish(self->unit, &after,
                           decides ? truth(self, false) : dpu_value(self, node->operands[2]));
}

static LLVMValueRef compute(dpu_builder *self, const nest_node *node)
{
    const nest_range *range = &self->plan->facts->nodes[node->number].range;
    if (node->operation == NEST_CHOOSE)
        return choose(self, node);
    if (node->kind == JAVA_BOOLEAN && range->least == range->most && kernel_ranges_hold(node))
        return truth(self, range->least);
    const dpu_node *planned = dpu_node_of(self->plan, node);
    if (planned->edge != DPU_EDGE_NONE && self->is_off_edges) {
        bool right_is_greater = (planned->edge == DPU_EDGE_FIRST) == (planned->slope > 0);
        return truth(self, node->operation == NEST_LESS && right_is_greater);
    }
    LLVMValueRef operands[NEST_MAX_RANK] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = dpu_value(self, node->operands[i]);
    return dpu_operate(self, node, operands);
}

static bool waits_for_user(const dpu_builder *self, const nest_node *node)
{
    return dpu_node_of(self->plan, node)->is_deferred || is_predicate(node);
}

LLVMValueRef dpu_value(dpu_builder *self, const nest_node *node)
{
    return waits_for_user(self, node) ? compute(self, node) : self->nodes[node->number].value;
}

void dpu_compute(dpu_builder *self, const nest_node *node)
{
    if (!waits_for_user(self, node))
        self->nodes[node->number].value = compute(self, node);
}

/* The operands of a linear value are linear, unless its range alone makes it a constant. */
static LLVMValueRef first_value(dpu_builder *self, const nest_node *node, const nest_loop *loop,
                                LLVMValueRef *known)
{
    const node_facts *facts = self->plan->facts->nodes;
    LLVMBuilderRef builder = self->unit->builder;
    if (!node->loop || node->loop->depth < loop->depth)
        return dpu_low_word(self->unit, self->nodes[node->number].value);
    if (node->operation == NEST_CARRIED && node->loop == loop)
        return dpu_low_word(self->unit, dpu_read_slot(self, self->nodes[node->number].slot));
    const nest_range *range = &facts[node->number].range;
    if (node->operation != NEST_CARRIED && range->is_linear && form_is_constant(&range->form))
        return ir_int(self->unit, range->form.constant);
    if (known[node->number])
        return known[node->number];
    uint32_t chosen = node->operation != NEST_CHOOSE                 ? 0
                      : facts[node->operands[0]->number].range.least ? 1
                                                                     : 2;
    LLVMValueRef value = first_value(self, node->operands[chosen], loop, known);
    if (node->operation == NEST_NEGATE) {
        value = LLVMBuildNeg(builder, value, "");
    } else if (node->operation == NEST_SHIFT_LEFT) {
        int64_t distance = facts[node->operands[1]->number].range.least & (node->kind == JAVA_LONG ? 63 : 31);
        value = LLVMBuildMul(builder, value, ir_int(self->unit, (int64_t)1 << distance), "");
    } else if (node->operand_count == 2) {
        LLVMOpcode operation = node->operation == NEST_ADD        ? LLVMAdd
                               : node->operation == NEST_SUBTRACT ? LLVMSub
                                                                  : LLVMMul;
        value =
            LLVMBuildBinOp(builder, operation, value, first_value(self, node->operands[1], loop, known), "");
    }
    return known[node->number] = value;
}

LLVMValueRef dpu_first_value(dpu_builder *self, const nest_node *node, const nest_loop *loop)
{
    LLVMValueRef *known = (LLVMValueRef *)calloc(self->plan->source->nodes.count, sizeof(LLVMValueRef));
    if (!unit_check_memory(self->unit, known != NULL))
        return ir_int(self->unit, 0);
    LLVMValueRef value = first_value(self, node, loop, known);
    free((void *)known);
    return value;
}
