/*
 * A counted loop knows its number of iterations before it starts, so it needs no test. It runs in strips:
 *
 *     for each strip:
 *         move the tiles of the loop's streams over all that the strip may touch
 *         single iterations, while an edge such as `i == 0` may have its rare value
 *         rounds of several unrolled iterations, in which each edge is a constant
 *         single iterations, for the rest
 *
 * A loop with no streams is one strip. Any other loop tests before each iteration, as written. Either way the
 * iterations run in order. A stop leaves at once, with the number of outer iterations that were completed.
 */
#include "compiler/kernels/dpu/loops.h"

#include "compiler/kernels/dpu/accesses.h"
#include "compiler/kernels/dpu/tiles.h"
#include "compiler/kernels/dpu/values.h"

typedef struct {
    const nest_loop *loop;
    LLVMValueRef counter; /* a slot */
    LLVMBasicBlockRef after;
} open_loop;

static bool is_computed(const dpu_builder *self, const nest_node *node)
{
    return dpu_node_of(self->plan, node)->is_computed;
}

static void set_slot(dpu_builder *self, const nest_node *node, LLVMValueRef value)
{
    dpu_built_node *built = &self->nodes[node->number];
    if (!built->slot)
        built->slot = ir_frame_slot(self->unit, LLVMTypeOf(value));
    LLVMBuildStore(self->unit->builder, value, built->slot);
}

static void take_slot(dpu_builder *self, const nest_node *node)
{
    self->nodes[node->number].value = dpu_read_slot(self, self->nodes[node->number].slot);
}

static void build_stop(dpu_builder *self, const nest_node *stop)
{
    LLVMBasicBlockRef going_on = ir_new_block(self->unit);
    dpu_leave_unless(self, stop->predicate, going_on);
    ir_merge_add(self->unit, &self->stop, self->iterations[0]);
    ir_go_to(self->unit, going_on);
}

static LLVMValueRef read_word(const dpu_builder *self, size_t word, java_kind kind)
{
    return kernel_from_word(self->unit, kernel_read_word(self->unit, dpu_word_place(self, word), 0), kind);
}

static void build_inner_loop(dpu_builder *self, const nest_loop *loop);

static void build_node(dpu_builder *self, const nest_node *node)
{
    if (nest_is_access(node))
        dpu_build_access(self, node);
    else if (node->operation == NEST_INPUT)
        self->nodes[node->number].value =
            read_word(self, kernel_input_word(self->plan->source, node->index), node->kind);
    else if (node->operation == NEST_RESULT)
        take_slot(self, node);
    else if (node->operation == NEST_STOP)
        build_stop(self, node);
    else if (node->operation == NEST_LOOP)
        build_inner_loop(self, node->inner);
    else
        dpu_compute(self, node);
}

static void build_nodes(dpu_builder *self, const nest_nodes *nodes, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        if (is_computed(self, nodes->items[i]) || kernel_checks(self->plan->request, nodes->items[i]))
            build_node(self, nodes->items[i]);
    }
}

typedef enum { NOT_ENTERED, LEFT_AT_TEST, LEFT_AT_END } loop_exit;

static void leave_loop(dpu_builder *self, const open_loop *open, loop_exit exit)
{
    const nest_loop *loop = open->loop;
    VECTOR_EACH (node, &self->plan->source->nodes) {
        const nest_node *result = *node;
        if (result->operation != NEST_RESULT || result->operands[0] != loop->node ||
            !is_computed(self, result))
            continue;
        const nest_node *last = result->operands[1];
        bool precedes_test = last->operation == NEST_CARRIED || nest_is_in_header(last);
        bool is_there = last->loop != loop || exit == LEFT_AT_END || (exit == LEFT_AT_TEST && precedes_test);
        set_slot(self, result,
                 is_there ? dpu_value(self, last) : LLVMConstNull(kernel_type(self->unit, result->kind)));
    }
    LLVMBuildBr(self->unit->builder, open->after);
}

static void leave_unless(dpu_builder *self, const open_loop *open, const nest_node *predicate, loop_exit exit)
{
    if (nest_is_true(predicate))
        return;
    LLVMBasicBlockRef leaving = ir_new_block(self->unit);
    dpu_leave_unless(self, predicate, leaving);
    LLVMBasicBlockRef staying = ir_here(self->unit);
    ir_go_to(self->unit, leaving);
    leave_loop(self, open, exit);
    ir_go_to(self->unit, staying);
}

static void build_header(dpu_builder *self, const open_loop *open)
{
    self->iterations[open->loop->depth] = dpu_read_slot(self, open->counter);
    VECTOR_EACH (node, &open->loop->carried) {
        if (is_computed(self, *node))
            take_slot(self, *node);
    }
    build_nodes(self, &open->loop->body, 0, open->loop->header_count);
}

static void spend_budget(dpu_builder *self)
{
    LLVMBasicBlockRef giving_up = ir_new_block(self->unit);
    ir_branch_rarely_if(self->unit, kernel_spend(self->unit, self->budget), giving_up);
    LLVMBasicBlockRef going_on = ir_here(self->unit);
    ir_go_to(self->unit, giving_up);
    ir_merge_add(self->unit, &self->stop, LLVMBuildNot(self->unit->builder, self->iterations[0], ""));
    ir_go_to(self->unit, going_on);
}

/* The variables keep their values until the next header, so they can be set one by one. */
static void build_rest(dpu_builder *self, const open_loop *open)
{
    const nest_loop *loop = open->loop;
    LLVMBuilderRef builder = self->unit->builder;
    if (kernel_spends(self->plan->request, loop))
        spend_budget(self);
    build_nodes(self, &loop->body, loop->header_count, loop->body.count);
    leave_unless(self, open, loop->again, LEFT_AT_END);
    VECTOR_EACH (node, &loop->carried) {
        if (is_computed(self, *node))
            set_slot(self, *node, dpu_value(self, (*node)->next));
    }
    LLVMBuildStore(builder, LLVMBuildAdd(builder, self->iterations[loop->depth], ir_int(self->unit, 1), ""),
                   open->counter);
}

static LLVMBasicBlockRef begin_block(compiler_unit *unit)
{
    LLVMBasicBlockRef block = ir_new_block(unit);
    LLVMBuildBr(unit->builder, block);
    ir_go_to(unit, block);
    return block;
}

static LLVMValueRef counter_is(const dpu_builder *self, const open_loop *open, LLVMIntPredicate predicate,
                               LLVMValueRef end)
{
    return LLVMBuildICmp(self->unit->builder, predicate, dpu_read_slot(self, open->counter), end, "");
}

/* Rounds of that many iterations, which end exactly at `end`. */
static void build_rounds(dpu_builder *self, const open_loop *open, LLVMValueRef end, uint32_t iterations)
{
    compiler_unit *unit = self->unit;
    LLVMBasicBlockRef after = ir_new_block(unit);
    ir_branch_if(unit, counter_is(self, open, LLVMIntEQ, end), after);
    LLVMBasicBlockRef top = begin_block(unit);
    for (uint32_t i = 0; i < iterations; i++) {
        build_header(self, open);
        build_rest(self, open);
    }
    LLVMBuildCondBr(unit->builder, counter_is(self, open, LLVMIntNE, end), top, after);
    LLVMMoveBasicBlockAfter(after, ir_here(unit));
    ir_go_to(unit, after);
}

/* Part of a strip, counted from its start. */
typedef struct {
    LLVMValueRef first, end;
} strip_part;

static LLVMValueRef extreme(const dpu_builder *self, const char *name, LLVMValueRef one, LLVMValueRef other)
{
    return ir_intrinsic(self->unit, name, IR_VALUES(one, other));
}

static LLVMValueRef first_difference(dpu_builder *self, const nest_node *comparison, const nest_loop *loop)
{
    LLVMValueRef left = dpu_first_value(self, comparison->operands[0], loop);
    return LLVMBuildSub(self->unit->builder, dpu_first_value(self, comparison->operands[1], loop), left, "");
}

static strip_part part_off_edges(dpu_builder *self, const nest_loop *loop, LLVMValueRef count)
{
    strip_part part = {ir_int(self->unit, 0), count};
    VECTOR_EACH (node, &loop->body) {
        const dpu_node *planned = dpu_node_of(self->plan, *node);
        if (planned->edge == DPU_EDGE_NONE)
            continue;
        bool is_first = planned->edge == DPU_EDGE_FIRST;
        LLVMValueRef bound = dpu_add_product(self, ir_int(self->unit, is_first),
                                             first_difference(self, *node, loop), -planned->slope);
        if (is_first)
            part.first = extreme(self, "llvm.smin", extreme(self, "llvm.smax", part.first, bound), count);
        else
            part.end = extreme(self, "llvm.smin", part.end, bound);
    }
    if (part.end != count)
        part.end = extreme(self, "llvm.smax", part.end, part.first);
    return part;
}

static void build_strip(dpu_builder *self, const open_loop *open, LLVMValueRef first, LLVMValueRef count)
{
    LLVMBuilderRef builder = self->unit->builder;
    uint32_t unrolling = dpu_node_of(self->plan, open->loop->node)->unrolling;
    if (unrolling > 1) {
        strip_part part = part_off_edges(self, open->loop, count);
        LLVMValueRef length = LLVMBuildAnd(builder, LLVMBuildSub(builder, part.end, part.first, ""),
                                           ir_int(self->unit, -(int64_t)unrolling), "");
        LLVMValueRef start = LLVMBuildAdd(builder, first, part.first, "");
        if (!LLVMIsNull(part.first))
            build_rounds(self, open, start, 1);
        self->is_off_edges = true;
        build_rounds(self, open, LLVMBuildAdd(builder, start, length, ""), unrolling);
        self->is_off_edges = false;
    }
    build_rounds(self, open, LLVMBuildAdd(builder, first, count, ""), 1);
}

/* The count is positive. */
static void build_counted(dpu_builder *self, const open_loop *open, LLVMValueRef count)
{
    compiler_unit *unit = self->unit;
    uint32_t strip = dpu_node_of(self->plan, open->loop->node)->strip;
    if (!strip) {
        build_strip(self, open, ir_int(unit, 0), count);
        return;
    }
    LLVMBasicBlockRef top = begin_block(unit);
    LLVMValueRef first = self->iterations[open->loop->depth] = dpu_read_slot(self, open->counter);
    LLVMValueRef length = ir_intrinsic(
        unit, "llvm.umin", IR_VALUES(LLVMBuildSub(unit->builder, count, first, ""), ir_int(unit, strip)));
    dpu_begin_strip(self, open->loop, length);
    build_strip(self, open, first, length);
    ir_branch_if(unit, counter_is(self, open, LLVMIntNE, count), top);
}

/* The loop's limit at its first iteration, from the two sides of its test, of which it is a difference. */
static LLVMValueRef first_limit(dpu_builder *self, const nest_loop *loop)
{
    const node_facts *facts = self->plan->facts->nodes;
    const linear_form *limit = &facts[loop->node->number].limit;
    nest_node *const *sides = loop->test->operands[0]->operands;
    const linear_form *left = &facts[sides[0]->number].range.form;
    const linear_form *right = &facts[sides[1]->number].range.form;
    int64_t sign = right->coefficients[loop->depth] < left->coefficients[loop->depth] ? 1 : -1;
    uint64_t rest =
        (uint64_t)limit->constant - (uint64_t)sign * ((uint64_t)right->constant - (uint64_t)left->constant);
    LLVMValueRef difference = first_difference(self, loop->test->operands[0], loop);
    return dpu_add_product(self, ir_int(self->unit, (int64_t)rest), difference, sign);
}

static void build_counted_inner(dpu_builder *self, const open_loop *open)
{
    compiler_unit *unit = self->unit;
    const nest_loop *loop = open->loop;
    int64_t step = -self->plan->facts->nodes[loop->node->number].limit.coefficients[loop->depth];
    LLVMValueRef limit = first_limit(self, loop);
    ir_merge finished = ir_merge_new(unit, unit->void_type);
    ir_merge_add_if(unit, &finished, ir_compare(unit, LLVMIntSLT, limit, 0), NULL);
    LLVMValueRef last = LLVMBuildUDiv(unit->builder, limit, ir_int(unit, step), "");
    build_counted(self, open, LLVMBuildAdd(unit->builder, last, ir_int(unit, 1), ""));
    ir_merge_finish(unit, &finished, NULL);
    build_header(self, open);
    leave_loop(self, open, LEFT_AT_TEST);
}

static void build_uncounted(dpu_builder *self, const open_loop *open)
{
    LLVMBasicBlockRef top = begin_block(self->unit);
    build_header(self, open);
    leave_unless(self, open, open->loop->test, LEFT_AT_TEST);
    build_rest(self, open);
    LLVMBuildBr(self->unit->builder, top);
}

static open_loop open_new_loop(dpu_builder *self, const nest_loop *loop)
{
    set_slot(self, loop->node, ir_int(self->unit, 0));
    return (open_loop){loop, self->nodes[loop->node->number].slot,
                       loop->depth ? ir_new_block(self->unit) : NULL};
}

static void build_inner_loop(dpu_builder *self, const nest_loop *loop)
{
    open_loop open = open_new_loop(self, loop);
    leave_unless(self, &open, loop->node->predicate, NOT_ENTERED);
    VECTOR_EACH (node, &loop->carried) {
        if (is_computed(self, *node))
            set_slot(self, *node, dpu_value(self, (*node)->operands[0]));
    }
    if (dpu_node_of(self->plan, loop->node)->is_counted)
        build_counted_inner(self, &open);
    else
        build_uncounted(self, &open);
    ir_go_to(self->unit, open.after);
}

void dpu_build_nest(dpu_builder *self, LLVMValueRef count)
{
    compiler_unit *unit = self->unit;
    const nest *source = self->plan->source;
    const nest_nodes *variables = &source->loop->carried;
    self->stop = ir_merge_new(unit, unit->int_type);
    if (self->plan->request->has_budget) {
        self->budget = ir_frame_slot(unit, unit->int_type);
        LLVMBuildStore(unit->builder, read_word(self, KERNEL_BUDGET, JAVA_INT), self->budget);
    }
    build_nodes(self, &source->before, 0, source->before.count);
    for (size_t i = 0; i < variables->count; i++)
        set_slot(self, variables->items[i], read_word(self, KERNEL_CARRIED + i, variables->items[i]->kind));
    dpu_open_arrays(self);
    open_loop open = open_new_loop(self, source->loop);
    build_counted(self, &open, count);
    dpu_close_arrays(self);
    for (size_t i = 0; i < variables->count; i++) {
        const nest_node *variable = variables->items[i];
        LLVMValueRef value = dpu_read_slot(self, self->nodes[variable->number].slot);
        LLVMBuildStore(unit->builder, kernel_to_word(unit, value, variable->kind),
                       dpu_word_place(self, KERNEL_CARRIED + i));
    }
    LLVMValueRef completed = ir_merge_finish(unit, &self->stop, count);
    LLVMBuildStore(
        unit->builder,
        LLVMBuildIntCast2(unit->builder, completed, unit->long_type, self->plan->request->has_budget, ""),
        dpu_word_place(self, KERNEL_COMPLETED));
}
