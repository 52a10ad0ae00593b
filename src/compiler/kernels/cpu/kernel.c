/*
 * The graph becomes the loops that a C programmer would write, and LLVM does the rest. A carried node is a
 * phi, a predicate is a branch around its access, and a stop leaves with the number of outer iterations that
 * were completed. An innermost loop may go round once for each block of iterations (blocks.h), and the outer
 * loop once for each group (groups.h).
 *
 * The kernel is `void kernel(address of its words)`. The loops lie in a second function that takes each array
 * as a parameter, which is how LLVM is told that arrays do not overlap.
 */
#include "compiler/kernels/cpu/kernel.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/math_library.h"
#include "compiler/ir/passes.h"
#include "compiler/kernels/cpu/blocks.h"
#include "compiler/kernels/cpu/elements.h"
#include "compiler/kernels/cpu/folds.h"
#include "compiler/kernels/cpu/groups.h"
#include "compiler/kernels/cpu/predicates.h"
#include "compiler/kernels/cpu/prefetches.h"
#include "compiler/kernels/operations.h"

typedef struct {
    compiler_unit *unit;
    const kernel_request *request;
    const nest *source;
    bool *is_marked;
    LLVMValueRef *values; /* by number */
    cpu_array *arrays;
    LLVMValueRef words;
    LLVMValueRef budget, completed; /* slots */
    LLVMValueRef buffers[BLOCK_MOST_BUFFERS];
    LLVMBasicBlockRef stop, out_of_budget, stray;
    const nest_loop *grouped; /* the innermost loop, while a group is built */
} kernel_builder;

static void write_word(const kernel_builder *self, size_t word, LLVMValueRef value)
{
    LLVMBuildStore(self->unit->builder, value, kernel_word_place(self->unit, self->words, word));
}

static LLVMValueRef value_of(const kernel_builder *self, const nest_node *node)
{
    return self->values[node->number];
}

static LLVMValueRef zero_of(const kernel_builder *self, const nest_node *node)
{
    return LLVMConstNull(kernel_type(self->unit, node->kind));
}

static void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from)
{
    LLVMAddIncoming(phi, &value, &from, 1);
}

/* Goes on in a new block where the condition holds. Gives the block that was left. */
static LLVMBasicBlockRef leave_unless(kernel_builder *self, const nest_node *condition,
                                      LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef left = ir_here(self->unit);
    ir_branch_if(self->unit, LLVMBuildNot(self->unit->builder, value_of(self, condition), ""), target);
    return left;
}

static void check_rows(kernel_builder *self, const nest_node *node, const LLVMValueRef *subscripts)
{
    LLVMValueRef words =
        kernel_word_place(self->unit, self->words, kernel_array_word(self->source, node->index));
    ir_branch_rarely_if(self->unit, kernel_is_stray(self->unit, words, subscripts, node->operand_count),
                        self->stray);
}

/* Gives NULL unless it is a load. */
static LLVMValueRef access_element(kernel_builder *self, const nest_node *node,
                                   const LLVMValueRef *subscripts)
{
    compiler_unit *unit = self->unit;
    const cpu_array *array = &self->arrays[node->index];
    if (kernel_checks(self->request, node))
        ir_branch_rarely_if(unit, cpu_array_is_outside(unit, array, subscripts, node->operand_count),
                            self->stop);
    if (self->request->checks_rows && (node->operation == NEST_LOAD || kernel_stores(self->request, node)))
        check_rows(self, node, subscripts);
    LLVMValueRef place = cpu_array_place(unit, array, subscripts, node->operand_count);
    if (kernel_stores(self->request, node))
        cpu_array_store(unit, array, place, value_of(self, node->stored));
    return node->operation == NEST_LOAD ? cpu_array_load(unit, array, place) : NULL;
}

/* The counter goes up on the store's own path, as in C. A separate choice would test the condition again. */
static void build_append(kernel_builder *self, const nest_node *store, const LLVMValueRef *subscripts)
{
    compiler_unit *unit = self->unit;
    const nest_node *subscript = store->operands[0];
    const nest_node *counter = subscript->operation == NEST_ADD ? subscript->operands[0] : subscript;
    ir_merge after = ir_merge_new(unit, kernel_type(unit, counter->kind));
    add_incoming(after.value, value_of(self, counter), leave_unless(self, store->predicate, after.block));
    access_element(self, store, subscripts);
    LLVMValueRef raised =
        LLVMBuildAdd(unit->builder, value_of(self, counter), ir_bits(unit, counter->kind, 1), "");
    self->values[counter->next->number] = ir_merge_finish(unit, &after, raised);
    self->is_marked[counter->next->number] = false;
}

static LLVMValueRef access_without_branch(kernel_builder *self, const nest_node *node,
                                          const LLVMValueRef *subscripts)
{
    compiler_unit *unit = self->unit;
    const cpu_array *array = &self->arrays[node->index];
    if (self->request->checks_rows)
        check_rows(self, node, subscripts);
    LLVMValueRef holds = value_of(self, node->predicate);
    LLVMValueRef place = cpu_array_place(unit, array, subscripts, node->operand_count);
    LLVMValueRef old = cpu_array_load(unit, array, place);
    if (node->operation == NEST_LOAD)
        return LLVMBuildSelect(unit->builder, holds, old, zero_of(self, node), "");
    cpu_array_store(unit, array, place,
                    LLVMBuildSelect(unit->builder, holds, value_of(self, node->stored), old, ""));
    return NULL;
}

static LLVMValueRef build_access(kernel_builder *self, const nest_node *node, const LLVMValueRef *subscripts)
{
    if (nest_is_true(node->predicate))
        return access_element(self, node, subscripts);
    if (predicate_needs_no_branch(self->request, node))
        return access_without_branch(self, node, subscripts);
    ir_merge after = ir_merge_new(self->unit, kernel_type(self->unit, node->kind));
    LLVMBasicBlockRef skipping = leave_unless(self, node->predicate, after.block);
    if (after.value)
        add_incoming(after.value, zero_of(self, node), skipping);
    return ir_merge_finish(self->unit, &after, access_element(self, node, subscripts));
}

/* Leave to reassociate, and no more than that, lets LLVM keep a sum in the elements of a vector. */
static LLVMValueRef compute(kernel_builder *self, const nest_node *node, const LLVMValueRef *operands)
{
    const nest_facts *facts = self->request->facts;
    LLVMValueRef value = kernel_compute(self->unit, facts, node, operands);
    bool is_sum = node->operation == NEST_ADD || node->operation == NEST_SUBTRACT;
    if (facts->binding.may_reorder && is_sum && java_kind_is_floating(node->kind) &&
        LLVMIsAInstruction(value))
        LLVMSetFastMathFlags(value, LLVMFastMathAllowReassoc);
    return value;
}

static void build_inner_loop(kernel_builder *self, const nest_loop *loop);

static void build_node(kernel_builder *self, const nest_node *node)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef *value = &self->values[node->number];
    LLVMValueRef operands[NEST_MAX_RANK] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = value_of(self, node->operands[i]);
    if (kernel_is_pure(node))
        *value = compute(self, node, operands);
    else if (self->request->facts->nodes[node->number].appends)
        build_append(self, node, operands);
    else if (nest_is_access(node))
        *value = build_access(self, node, operands);
    else if (node->operation == NEST_INPUT)
        *value = kernel_from_word(
            unit, kernel_read_word(unit, self->words, kernel_input_word(self->source, node->index)),
            node->kind);
    else if (node->operation == NEST_STOP)
        ir_branch_rarely_if(unit, value_of(self, node->predicate), self->stop);
    else if (node->operation == NEST_LOOP)
        build_inner_loop(self, node->inner);
}

static void build_nodes(kernel_builder *self, const nest_nodes *nodes, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        if (self->is_marked[nodes->items[i]->number])
            build_node(self, nodes->items[i]);
    }
}

/* Starts the loop's first block. A carried node's value is its first one until then. */
static LLVMBasicBlockRef begin_loop(kernel_builder *self, const nest_loop *loop)
{
    LLVMBasicBlockRef entry = ir_here(self->unit);
    LLVMBasicBlockRef top = ir_new_block(self->unit);
    LLVMBuildBr(self->unit->builder, top);
    ir_go_to(self->unit, top);
    VECTOR_EACH (node, &loop->carried) {
        if (!self->is_marked[(*node)->number])
            continue;
        LLVMValueRef first = value_of(self, *node);
        self->values[(*node)->number] = LLVMBuildPhi(self->unit->builder, LLVMTypeOf(first), "");
        add_incoming(value_of(self, *node), first, entry);
    }
    return top;
}

static void pass_variables(kernel_builder *self, const nest_loop *loop)
{
    VECTOR_EACH (node, &loop->carried) {
        if (self->is_marked[(*node)->number])
            add_incoming(value_of(self, *node), value_of(self, (*node)->next), ir_here(self->unit));
    }
}

static LLVMValueRef plus(const kernel_builder *self, LLVMValueRef count, LLVMValueRef more)
{
    return LLVMBuildNSWAdd(self->unit->builder, count, more, "");
}

static LLVMValueRef plus_one(const kernel_builder *self, LLVMValueRef count)
{
    return plus(self, count, ir_bits(self->unit, JAVA_LONG, 1));
}

/* Some iterations of an innermost loop. */
typedef struct {
    const nest_loop *loop;
    block_plan plan;
    LLVMValueRef count;
    LLVMValueRef earlier; /* of the outer loop: the iterations before the block */
    LLVMValueRef position;
    LLVMBasicBlockRef top;
} loop_block;

/* For the iteration at hand. */
static LLVMValueRef buffer_place(const kernel_builder *self, const loop_block *block, size_t index)
{
    compiler_unit *unit = self->unit;
    return LLVMBuildInBoundsGEP2(unit->builder, kernel_type(unit, block->plan.buffers[index].node->kind),
                                 self->buffers[index], IR_VALUES(block->position), "");
}

static void begin_step(kernel_builder *self, loop_block *block)
{
    LLVMBasicBlockRef entry = ir_here(self->unit);
    block->top = begin_loop(self, block->loop);
    block->position = LLVMBuildPhi(self->unit->builder, self->unit->long_type, "");
    add_incoming(block->position, LLVMConstNull(self->unit->long_type), entry);
}

/* One call of Math is a long chain of steps, each waiting for the last, so two vectors go side by side. */
static void interleave_math(const kernel_builder *self, const nest_loop *loop, LLVMBasicBlockRef last)
{
    enum { MOST_CALLS = 2, VECTORS = 2 };
    size_t calls = 0;
    VECTOR_EACH (node, &loop->body)
        calls += self->is_marked[(*node)->number] && (*node)->operation == NEST_MATH;
    if (calls && calls <= MOST_CALLS)
        ir_set_metadata(self->unit, LLVMGetBasicBlockTerminator(last), "llvm.loop",
                        ir_loop_hint(self->unit, "llvm.loop.interleave.count", VECTORS));
}

static void end_step(kernel_builder *self, loop_block *block)
{
    compiler_unit *unit = self->unit;
    pass_variables(self, block->loop);
    LLVMValueRef next = plus_one(self, block->position);
    LLVMBasicBlockRef last = ir_here(unit);
    add_incoming(block->position, next, last);
    ir_branch_if(unit, LLVMBuildICmp(unit->builder, LLVMIntNE, next, block->count, ""), block->top);
    interleave_math(self, block->loop, last);
}

/* A builder that goes on from the same values, and leaves those of `self` as they are. */
static kernel_builder fork_builder(const kernel_builder *self, const bool *is_marked)
{
    compiler_unit *unit = self->unit;
    size_t count = self->source->nodes.count;
    kernel_builder fork = *self;
    fork.is_marked = arena_copy(&unit->memory, is_marked, count * sizeof *is_marked);
    fork.values =
        (LLVMValueRef *)arena_copy(&unit->memory, (void *)self->values, count * sizeof *self->values);
    unit_check_memory(unit, fork.is_marked && fork.values);
    return fork;
}

static void compute_ahead(kernel_builder *self, loop_block *block)
{
    const block_plan *plan = &block->plan;
    begin_step(self, block);
    build_nodes(self, &block->loop->body, 0, block->loop->body.count);
    for (size_t i = plan->folded_count; i < plan->buffer_count; i++) {
        const nest_node *node = plan->buffers[i].node;
        LLVMBuildStore(self->unit->builder,
                       value_of(self, plan->is_ahead[node->number] ? node : node->operands[0]),
                       buffer_place(self, block, i));
    }
    end_step(self, block);
    for (size_t i = plan->folded_count; i < plan->buffer_count; i++) {
        const nest_node *node = plan->buffers[i].node;
        if (!plan->is_ahead[node->number])
            math_library_call_on_buffer(self->unit, (vm_math_function)node->index, self->buffers[i],
                                        block->count);
    }
}

/* Gathers the bits that this iteration would change. LLVM does not vectorise the same with comparisons. */
static LLVMValueRef note_changes(const kernel_builder *self, const block_plan *plan, LLVMValueRef changes)
{
    compiler_unit *unit = self->unit;
    LLVMBuilderRef builder = unit->builder;
    for (size_t i = 0; i < plan->steady_count; i++) {
        const nest_node *variable = plan->steady[i];
        LLVMValueRef bits =
            LLVMBuildXor(builder, kernel_to_word(unit, value_of(self, variable), variable->kind),
                         kernel_to_word(unit, value_of(self, variable->next), variable->kind), "");
        bits = LLVMBuildOr(builder, bits,
                           LLVMBuildLShr(builder, bits, ir_bits(unit, JAVA_LONG, IR_INT_BITS), ""), "");
        changes = LLVMBuildOr(builder, changes, LLVMBuildTrunc(builder, bits, unit->int_type, ""), "");
    }
    return changes;
}

/*
 * A folded variable is neutral in each iteration, so its next value is that iteration's term. Gives an int
 * that is 0 if no steady variable would have changed.
 */
static LLVMValueRef compute_terms(kernel_builder *self, loop_block *block)
{
    compiler_unit *unit = self->unit;
    const block_plan *plan = &block->plan;
    for (size_t i = 0; i < plan->buffer_count; i++)
        self->is_marked[plan->buffers[i].node->number] = false;
    for (size_t i = 0; i < plan->steady_count; i++)
        self->is_marked[plan->steady[i]->number] = false;
    LLVMBasicBlockRef entry = ir_here(unit);
    begin_step(self, block);
    LLVMValueRef earlier_changes = LLVMBuildPhi(unit->builder, unit->int_type, "");
    add_incoming(earlier_changes, ir_int(unit, 0), entry);
    if (block->earlier)
        LLVMBuildStore(unit->builder, plus(self, block->earlier, block->position), self->completed);
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const block_buffer *buffer = &plan->buffers[i];
        LLVMTypeRef type = kernel_type(unit, buffer->node->kind);
        self->values[buffer->node->number] =
            i < plan->folded_count ? fold_neutral(buffer->kind, type)
                                   : LLVMBuildLoad2(unit->builder, type, buffer_place(self, block, i), "");
    }
    build_nodes(self, &block->loop->body, 0, block->loop->body.count);
    for (size_t i = 0; i < plan->folded_count; i++)
        LLVMBuildStore(unit->builder, value_of(self, plan->buffers[i].node->next),
                       buffer_place(self, block, i));
    LLVMValueRef changes = note_changes(self, plan, earlier_changes);
    add_incoming(earlier_changes, changes, ir_here(unit));
    end_step(self, block);
    return changes;
}

static void compute_in_order(kernel_builder *self, loop_block *block)
{
    begin_step(self, block);
    build_nodes(self, &block->loop->body, 0, block->loop->body.count);
    end_step(self, block);
}

/* Gives the variables of `terms` their next values. */
static void fold_terms(const kernel_builder *self, const loop_block *block, kernel_builder *terms)
{
    const block_plan *plan = &block->plan;
    for (size_t i = 0; i < plan->steady_count; i++)
        terms->values[plan->steady[i]->next->number] = value_of(self, plan->steady[i]);
    for (size_t i = 0; i < plan->folded_count; i++) {
        const nest_node *variable = plan->buffers[i].node;
        terms->values[variable->next->number] = fold_buffer(
            self->unit, plan->buffers[i].kind, value_of(self, variable), self->buffers[i], block->count);
    }
}

/* Goes on from the folds, and from `again`, where the block runs once more with nothing left out. */
static void join_repetition(const kernel_builder *self, loop_block *block, LLVMBasicBlockRef again,
                            kernel_builder *terms)
{
    compiler_unit *unit = self->unit;
    kernel_builder plain = fork_builder(self, self->is_marked);
    if (unit_failed(unit))
        return;
    LLVMBasicBlockRef folded = ir_here(unit);
    LLVMBasicBlockRef after = ir_new_block(unit);
    LLVMBuildBr(unit->builder, after);
    ir_go_to(unit, again);
    compute_in_order(&plain, block);
    LLVMBasicBlockRef repeated = ir_here(unit);
    LLVMBuildBr(unit->builder, after);
    ir_go_to(unit, after);
    kernel_builder joined = fork_builder(terms, self->is_marked);
    VECTOR_EACH (node, &block->loop->carried) {
        if (unit_failed(unit) || !self->is_marked[(*node)->number])
            continue;
        const nest_node *next = (*node)->next;
        joined.values[next->number] = LLVMBuildPhi(unit->builder, kernel_type(unit, next->kind), "");
        add_incoming(value_of(&joined, next), value_of(terms, next), folded);
        add_incoming(value_of(&joined, next), value_of(&plain, next), repeated);
    }
    if (!unit_failed(unit))
        *terms = joined;
}

/* Takes the place of the loop's body and of pass_variables. `later` iterations follow the one at hand. */
static void build_block(kernel_builder *self, loop_block *block, LLVMValueRef later)
{
    compiler_unit *unit = self->unit;
    const block_plan *plan = &block->plan;
    LLVMValueRef most_later = ir_bits(unit, JAVA_LONG, FOLD_MOST_TERMS - 1);
    block->count = plus_one(self, ir_intrinsic(unit, "llvm.umin", IR_VALUES(later, most_later)));
    kernel_builder ahead = fork_builder(self, plan->is_ahead);
    kernel_builder terms = fork_builder(self, self->is_marked);
    if (unit_failed(unit))
        return;
    if (plan->buffer_count > plan->folded_count)
        compute_ahead(&ahead, block);
    LLVMValueRef changes = compute_terms(&terms, block);
    LLVMBasicBlockRef again = plan->steady_count ? ir_new_block(unit) : NULL;
    if (again)
        ir_branch_if(unit, ir_compare(unit, LLVMIntNE, changes, 0), again);
    fold_terms(self, block, &terms);
    if (again)
        join_repetition(self, block, again, &terms);
    VECTOR_EACH (node, &block->loop->carried) {
        if (self->is_marked[(*node)->number])
            add_incoming(value_of(self, *node), value_of(&terms, (*node)->next), ir_here(unit));
    }
}

/* Loops share the buffers, since no block lies in another. */
static bool plan_block(kernel_builder *self, const nest_loop *loop, loop_block *block)
{
    compiler_unit *unit = self->unit;
    *block = (loop_block){.loop = loop};
    if (!block_plan_make(self->request, self->is_marked, loop, &unit->memory, &block->plan))
        return false;
    /* Otherwise terms that are just elements are copied in a pass of their own. */
    ir_set_text_attribute(unit, ir_function(unit), "no-builtin-memcpy", "");
    for (size_t i = 0; i < block->plan.buffer_count; i++) {
        if (self->buffers[i])
            continue;
        self->buffers[i] =
            ir_frame_slot(unit, LLVMArrayType2(unit->long_type, FOLD_MOST_TERMS + FOLD_PADDING_TERMS));
        LLVMSetAlignment(self->buffers[i], FOLD_ALIGNMENT_BYTES);
    }
    return true;
}

/* Of a counted inner loop whose test has just passed. */
static LLVMValueRef count_later_iterations(const kernel_builder *self, const nest_loop *loop)
{
    compiler_unit *unit = self->unit;
    const nest_node *sides[2];
    int gap = nest_test_sides(loop, sides);
    int64_t step = -self->request->facts->nodes[loop->node->number].limit.coefficients[loop->depth];
    LLVMValueRef distance =
        LLVMBuildSub(unit->builder, kernel_to_word(unit, value_of(self, sides[1]), sides[1]->kind),
                     kernel_to_word(unit, value_of(self, sides[0]), sides[0]->kind), "");
    distance = LLVMBuildSub(unit->builder, distance, ir_bits(unit, JAVA_LONG, gap), "");
    return LLVMBuildUDiv(unit->builder, distance, ir_bits(unit, JAVA_LONG, step), "");
}

/* Builds what that loop and those around it compute besides their inner loops. */
static void build_without_loops(kernel_builder *self, const nest_loop *loop)
{
    if (loop->outer)
        build_without_loops(self, loop->outer);
    VECTOR_EACH (node, &loop->body) {
        if (self->is_marked[(*node)->number] && !(*node)->inner)
            build_node(self, *node);
    }
}

/*
 * Follows the first iteration of a group with the others, as far in as `loop`, and gives the last. LLVM moves
 * what they compute out of the loops in which it does not change.
 */
static kernel_builder build_rest_of_group(const kernel_builder *self, const nest_loop *loop)
{
    const nest_loop *outer = self->source->loop;
    kernel_builder last = fork_builder(self, self->is_marked);
    if (!unit_failed(self->unit))
        build_without_loops(&last, outer);
    for (int i = 1; i < GROUP_ITERATIONS && !unit_failed(self->unit); i++) {
        kernel_builder later = fork_builder(&last, self->is_marked);
        if (unit_failed(self->unit))
            break;
        VECTOR_EACH (node, &outer->carried)
            later.values[(*node)->number] = value_of(&last, (*node)->next);
        build_without_loops(&later, loop);
        last = later;
    }
    return last;
}

/* The blocks from which an inner loop is left. One that runs in blocks is not left at its end. */
typedef struct {
    LLVMBasicBlockRef at_predicate, at_test, at_end;
} loop_exits;

static LLVMValueRef build_result(kernel_builder *self, const nest_node *node, const loop_exits *exits)
{
    const nest_node *last = node->operands[1];
    if (last->loop != node->operands[0]->inner)
        return value_of(self, last);
    bool precedes_test = last->operation == NEST_CARRIED || nest_is_in_header(last);
    LLVMValueRef phi = LLVMBuildPhi(self->unit->builder, kernel_type(self->unit, node->kind), "");
    add_incoming(phi, zero_of(self, node), exits->at_predicate);
    add_incoming(phi, precedes_test ? value_of(self, last) : zero_of(self, node), exits->at_test);
    if (exits->at_end)
        add_incoming(phi, value_of(self, last), exits->at_end);
    return phi;
}

static void build_inner_loop(kernel_builder *self, const nest_loop *loop)
{
    LLVMBasicBlockRef after = ir_new_block(self->unit);
    loop_exits exits = {.at_predicate = leave_unless(self, loop->node->predicate, after)};
    VECTOR_EACH (node, &loop->carried)
        self->values[(*node)->number] = value_of(self, (*node)->operands[0]);
    LLVMBasicBlockRef top = begin_loop(self, loop);
    build_nodes(self, &loop->body, 0, loop->header_count);
    exits.at_test = leave_unless(self, loop->test, after);
    if (kernel_spends(self->request, loop))
        ir_branch_rarely_if(self->unit, kernel_spend(self->unit, self->budget), self->out_of_budget);
    loop_block block;
    if (!self->grouped && plan_block(self, loop, &block)) {
        build_block(self, &block, count_later_iterations(self, loop));
    } else {
        build_nodes(self, &loop->body, loop->header_count, loop->body.count);
        if (loop == self->grouped)
            (void)build_rest_of_group(self, loop);
        exits.at_end = leave_unless(self, loop->again, after);
        pass_variables(self, loop);
    }
    LLVMBuildBr(self->unit->builder, top);
    interleave_math(self, loop, ir_here(self->unit));
    ir_go_to(self->unit, after);
    VECTOR_EACH (node, &loop->outer->body) {
        if ((*node)->operation == NEST_RESULT && (*node)->operands[0] == loop->node &&
            self->is_marked[(*node)->number])
            self->values[(*node)->number] = build_result(self, *node, &exits);
    }
}

static void finish(const kernel_builder *self, LLVMValueRef completed)
{
    write_word(self, KERNEL_COMPLETED, completed);
    LLVMBuildRetVoid(self->unit->builder);
}

/* Gives how many iterations it runs, of the `count` less `completed` that are left. */
static LLVMValueRef build_outer_body(kernel_builder *self, LLVMValueRef completed, LLVMValueRef count)
{
    const nest_loop *loop = self->source->loop;
    loop_block block;
    if (plan_block(self, loop, &block)) {
        block.earlier = completed;
        build_block(self, &block, LLVMBuildSub(self->unit->builder, count, plus_one(self, completed), ""));
        return block.count;
    }
    LLVMBuildStore(self->unit->builder, completed, self->completed);
    build_nodes(self, &loop->body, 0, loop->body.count);
    pass_variables(self, loop);
    return ir_bits(self->unit, JAVA_LONG, 1);
}

/* Goes back to `top` after a group, if there is one. Goes on where too few iterations are left. */
static void build_group(const kernel_builder *self, LLVMValueRef completed, LLVMValueRef count,
                        LLVMBasicBlockRef top)
{
    compiler_unit *unit = self->unit;
    const nest_loop *loop = self->source->loop;
    kernel_builder first = fork_builder(self, self->is_marked);
    first.grouped = group_find_loop(self->request, self->is_marked, &unit->memory);
    if (!first.grouped || unit_failed(unit))
        return;
    LLVMBasicBlockRef too_few = ir_new_block(unit);
    LLVMValueRef next = plus(self, completed, ir_bits(unit, JAVA_LONG, GROUP_ITERATIONS));
    ir_branch_if(unit, LLVMBuildICmp(unit->builder, LLVMIntSGT, next, count, ""), too_few);
    build_nodes(&first, &loop->body, 0, loop->body.count);
    kernel_builder last = build_rest_of_group(&first, loop);
    VECTOR_EACH (node, &loop->carried) {
        if (!unit_failed(unit))
            add_incoming(value_of(self, *node), value_of(&last, (*node)->next), ir_here(unit));
    }
    add_incoming(completed, next, ir_here(unit));
    LLVMBuildBr(unit->builder, top);
    ir_go_to(unit, too_few);
}

static LLVMValueRef read_completed(const kernel_builder *self)
{
    return LLVMBuildLoad2(self->unit->builder, self->unit->long_type, self->completed, "");
}

/* The host has counted its iterations, so its test is not needed. */
static void build_outer_loop(kernel_builder *self)
{
    compiler_unit *unit = self->unit;
    const nest_loop *loop = self->source->loop;
    const nest_nodes *variables = &loop->carried;
    LLVMValueRef count = kernel_read_word(unit, self->words, kernel_count_word(self->source));
    for (size_t i = 0; i < variables->count; i++)
        self->values[variables->items[i]->number] = kernel_from_word(
            unit, kernel_read_word(unit, self->words, KERNEL_CARRIED + i), variables->items[i]->kind);
    LLVMBasicBlockRef entry = ir_here(unit);
    LLVMBasicBlockRef after = ir_new_block(unit);
    self->stop = ir_new_block(unit);
    self->out_of_budget = ir_new_block(unit);
    self->stray = ir_new_block(unit);
    self->budget = ir_frame_slot(unit, unit->long_type);
    self->completed = ir_frame_slot(unit, unit->long_type);
    LLVMBuildStore(unit->builder, kernel_read_word(unit, self->words, KERNEL_BUDGET), self->budget);
    LLVMBasicBlockRef top = begin_loop(self, loop);
    LLVMValueRef completed = LLVMBuildPhi(unit->builder, unit->long_type, "");
    add_incoming(completed, LLVMConstNull(unit->long_type), entry);
    ir_branch_if(unit, LLVMBuildICmp(unit->builder, LLVMIntSGE, completed, count, ""), after);
    build_group(self, completed, count, top);
    LLVMValueRef next = plus(self, completed, build_outer_body(self, completed, count));
    add_incoming(completed, next, ir_here(unit));
    LLVMBuildBr(unit->builder, top);
    interleave_math(self, loop, ir_here(unit));

    ir_go_to(unit, after);
    for (size_t i = 0; i < variables->count; i++)
        write_word(self, KERNEL_CARRIED + i,
                   kernel_to_word(unit, value_of(self, variables->items[i]), variables->items[i]->kind));
    finish(self, count);
    ir_go_to(unit, self->stop);
    finish(self, read_completed(self));
    ir_go_to(unit, self->out_of_budget);
    finish(self, LLVMBuildNot(unit->builder, read_completed(self), ""));
    ir_go_to(unit, self->stray);
    finish(self, ir_bits(unit, JAVA_LONG, INT64_MAX));
}

/* Two names for one array share a parameter. */
static void read_arrays(kernel_builder *self, LLVMValueRef function)
{
    for (size_t i = 0; i < self->source->arrays.count; i++) {
        const nest_array *declared = &self->source->arrays.items[i];
        uint32_t identity = self->request->facts->binding.arrays[i].identity;
        cpu_array *array = &self->arrays[i];
        if (identity != i && self->source->arrays.items[identity].rank == declared->rank) {
            *array = self->arrays[identity];
            continue;
        }
        *array = (cpu_array){.element = declared->element,
                             .layout = self->request->layouts[i],
                             .origin = LLVMGetParam(function, 1 + identity)};
        prefetches_plan(self->unit, self->request, identity, function, 1 + identity);
        size_t word = kernel_array_word(self->source, i) + KERNEL_DIMENSIONS;
        for (uint32_t dimension = 0; dimension < declared->rank; dimension++) {
            array->sizes[dimension] = kernel_read_word(self->unit, self->words, word++);
            array->strides[dimension] = kernel_read_word(self->unit, self->words, word++);
        }
    }
}

/* It takes the words, and then the origin of each array. */
static LLVMValueRef declare_loops(compiler_unit *unit, unsigned parameter_count)
{
    LLVMTypeRef *types = UNIT_NEW(unit, LLVMTypeRef, parameter_count);
    if (!types)
        return NULL;
    for (unsigned i = 0; i < parameter_count; i++)
        types[i] = unit->pointer_type;
    LLVMValueRef function = LLVMAddFunction(unit->module, "loops",
                                            LLVMFunctionType(unit->void_type, types, parameter_count, false));
    unsigned apart = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    for (unsigned i = 1; i <= parameter_count; i++)
        LLVMAddAttributeAtIndex(function, i, LLVMCreateEnumAttribute(unit->context, apart, 0));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_set_attribute(unit, function, "noinline", 0);
    /* As from a C compiler: otherwise LLVM uses the widest vectors even on processors that they slow down. */
    ir_set_text_attribute(unit, function, "min-legal-vector-width", "0");
    return function;
}

static LLVMValueRef build_loops(compiler_unit *unit, const kernel_request *request)
{
    const nest *source = request->facts->nest;
    kernel_builder self = {.unit = unit,
                           .request = request,
                           .source = source,
                           .is_marked = UNIT_NEW(unit, bool, source->nodes.count),
                           .values = UNIT_NEW(unit, LLVMValueRef, source->nodes.count),
                           .arrays = UNIT_NEW(unit, cpu_array, source->arrays.count)};
    LLVMValueRef function = declare_loops(unit, 1 + (unsigned)source->arrays.count);
    if (unit_failed(unit))
        return NULL;
    kernel_mark(request, self.is_marked);
    ir_begin_function(unit, function);
    self.words = LLVMGetParam(function, 0);
    read_arrays(&self, function);
    build_nodes(&self, &source->before, 0, source->before.count);
    build_outer_loop(&self);
    return function;
}

/*
 * An address counts from the start of the device's memory, and may lead to a file that is mapped elsewhere.
 */
static LLVMValueRef pointer_to(compiler_unit *unit, LLVMValueRef memory, LLVMValueRef address)
{
    LLVMValueRef start = LLVMBuildPtrToInt(unit->builder, memory, unit->long_type, "");
    return LLVMBuildIntToPtr(unit->builder, LLVMBuildAdd(unit->builder, start, address, ""),
                             unit->pointer_type, "");
}

static LLVMValueRef build_entry(compiler_unit *unit, const nest *source, LLVMValueRef loops)
{
    LLVMValueRef *arguments = UNIT_NEW(unit, LLVMValueRef, 1 + source->arrays.count);
    if (unit_failed(unit))
        return NULL;
    LLVMValueRef function = LLVMAddFunction(unit->module, "kernel",
                                            LLVMFunctionType(unit->void_type, &unit->long_type, 1, false));
    LLVMValueRef memory = LLVMAddGlobal(unit->module, unit->byte_type, "vm_memory");
    ir_begin_function(unit, function);
    LLVMValueRef words = arguments[0] = pointer_to(unit, memory, LLVMGetParam(function, 0));
    for (size_t i = 0; i < source->arrays.count; i++)
        arguments[1 + i] = pointer_to(
            unit, memory, kernel_read_word(unit, words, kernel_array_word(source, i) + KERNEL_ADDRESS));
    ir_call_function(unit, loops, arguments, 1 + source->arrays.count);
    LLVMBuildRetVoid(unit->builder);
    return function;
}

situ_status cpu_kernel_build(kernel_factory *factory, const kernel_request *request, compiler_unit **out,
                             situ_error *error)
{
    compiler_unit *unit;
    SITU_TRY(kernel_begin(factory, &unit, error));
    LLVMValueRef entry = build_entry(unit, request->facts->nest, build_loops(unit, request));
    situ_status status = kernel_name(unit, entry, error);
    if (status == SITU_OK)
        *out = unit;
    else
        unit_destroy(unit);
    return status;
}

static situ_status generate(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    unit_verify(unit);
    unit_run_passes(unit, "default<O3>");
    prefetches_add(unit);
    return unit_emit(unit, NULL, out, error);
}

situ_status cpu_kernel_generate(compiler_unit *unit, compiler_product **out, situ_error *error)
{
    return unit_product(unit, generate, out, error);
}
