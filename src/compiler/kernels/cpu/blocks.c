/*
 * LLVM vectorises no floating-point sum that must stay in order, nor `if (x < least) least = x`, and one such
 * variable keeps the whole loop scalar. But if nothing else in the loop uses the variable, its update can be
 * applied to a neutral value instead. That gives the iteration's term, which needs no earlier iteration:
 *
 *     if (x > 0) s += Math.log(x);        terms[k] = x > 0 ? -0.0 + Math.log(x) : -0.0;
 *
 * Where the loop stays scalar even so, as with a running mean or a histogram, its divisions and functions of
 * Math can still be computed ahead, if they need only counters and arrays that the nest does not write.
 */
#include "compiler/kernels/cpu/blocks.h"

#include <string.h>

#include "compiler/kernels/operations.h"

enum {
    LEAST_ITERATIONS = 64,
    LONG_SUM_TERMS = 1 << 14, /* a sum with fewer passes a power of two in many of its blocks */
};

typedef struct {
    const kernel_request *request;
    const nest_facts *facts;
    const bool *is_marked;
    const nest_loop *loop;
    bool *is_chosen; /* by number, for the search at hand */
    block_plan *plan;
} planner;

/* The nodes by which a variable gets its next value, which are chosen as they are found. */
typedef struct {
    const planner *owner;
    const nest_node *variable;
    carry_kind kind;
    size_t edge_count; /* from them and the variable, to them and the variable */
} update_search;

static bool takes_kind(update_search *self, carry_kind kind)
{
    bool agrees = self->kind == CARRY_SERIAL || self->kind == kind;
    self->kind = kind;
    return agrees;
}

/* `x < v ? x : v` or `v < x ? x : v`. */
static bool find_comparison(update_search *self, const nest_node *node)
{
    const nest_node *condition = node->operands[0];
    bool takes_less = condition->operands[1] == self->variable;
    if (node->operands[2] != self->variable || node->operands[1] != condition->operands[!takes_less])
        return false;
    self->edge_count += 2 + !self->owner->is_chosen[condition->number];
    self->owner->is_chosen[condition->number] = true;
    return takes_kind(self, takes_less ? CARRY_LESSER : CARRY_GREATER);
}

static bool has_operand(const nest_node *node, const nest_node *operand)
{
    return node->operands[0] == operand || node->operands[1] == operand;
}

/* True if the node is the variable, after at most one update. */
static bool find_update(update_search *self, const nest_node *node)
{
    self->edge_count++;
    if (self->owner->is_chosen[node->number])
        return true;
    if (node->loop != self->variable->loop)
        return false;
    self->owner->is_chosen[node->number] = true;
    if (node->operation == NEST_CHOOSE) {
        if (node->operands[0]->operation == NEST_LESS && has_operand(node->operands[0], self->variable))
            return find_comparison(self, node);
        return find_update(self, node->operands[1]) && find_update(self, node->operands[2]);
    }
    self->edge_count++;
    if (node->operation == NEST_SUBTRACT)
        return node->operands[0] == self->variable && takes_kind(self, CARRY_SUM);
    carry_kind kind = carry_of_operation(node->operation, node->kind, true);
    return (kind == CARRY_SUM || kind == CARRY_MIN || kind == CARRY_MAX) &&
           has_operand(node, self->variable) && takes_kind(self, kind);
}

/* Leaves out the uses of the variable's value after the loop. */
static size_t count_edges_to_chosen(const planner *self, const nest_node *variable)
{
    size_t count = 0;
    VECTOR_EACH (node, &self->facts->nest->nodes) {
        if (!self->is_marked[(*node)->number] ||
            ((*node)->operation == NEST_RESULT && (*node)->operands[1] == variable))
            continue;
        const nest_node *uses[NEST_MAX_USES];
        for (size_t i = nest_uses(*node, uses); i-- > 0;)
            count += self->is_chosen[uses[i]->number];
    }
    return count;
}

static void choose_none(const planner *self)
{
    memset(self->is_chosen, 0, self->facts->nest->nodes.count * sizeof *self->is_chosen);
}

/* CARRY_SERIAL if the variable cannot be folded. */
static carry_kind fold_of(const planner *self, const nest_node *variable)
{
    choose_none(self);
    self->is_chosen[variable->number] = true;
    update_search search = {self, variable, CARRY_SERIAL, 0};
    bool is_private =
        find_update(&search, variable->next) && count_edges_to_chosen(self, variable) == search.edge_count;
    return is_private ? search.kind : CARRY_SERIAL;
}

static int64_t most_iterations(const planner *self)
{
    return self->facts->nodes[self->loop->node->number].most_iterations;
}

static bool is_costly(const nest_node *node)
{
    return java_kind_is_floating(node->kind) &&
           (node->operation == NEST_DIVIDE || node->operation == NEST_SQRT || node->operation == NEST_MATH);
}

static bool has_costly_node(const planner *self)
{
    VECTOR_EACH (node, &self->loop->body) {
        if (self->is_marked[(*node)->number] && is_costly(*node))
            return true;
    }
    return false;
}

/* A short and plain sum is as fast in the loop, where its additions hide the loads. */
static bool gains_by_folding(const planner *self, const nest_node *variable, carry_kind kind)
{
    return kind != CARRY_SUM || variable->next->operation == NEST_CHOOSE ||
           variable->operands[0]->operation == NEST_CARRIED || most_iterations(self) >= LONG_SUM_TERMS ||
           has_costly_node(self);
}

/* All floating-point variables are folded, or none. False if one then keeps the loop scalar. */
static bool plan_folds(const planner *self)
{
    size_t count = 0;
    bool gains = false;
    VECTOR_EACH (variable, &self->loop->carried) {
        if (!self->is_marked[(*variable)->number] || !java_kind_is_floating((*variable)->kind))
            continue;
        carry_kind kind = fold_of(self, *variable);
        if (kind == CARRY_SERIAL || count == BLOCK_MOST_BUFFERS)
            return false;
        if (kind == CARRY_SUM && self->facts->binding.may_reorder &&
            (*variable)->next->operation != NEST_CHOOSE)
            continue;
        gains |= gains_by_folding(self, *variable, kind);
        self->plan->buffers[count++] = (block_buffer){*variable, kind};
    }
    self->plan->buffer_count = self->plan->folded_count = gains ? count : 0;
    return true;
}

/* A stop, or a store to a place that depends on the data. */
static bool has_scalar_effect(const planner *self)
{
    VECTOR_EACH (node, &self->loop->body) {
        if (kernel_stops(self->request, *node) || kernel_checks(self->request, *node))
            return true;
        for (uint32_t i = 0; kernel_stores(self->request, *node) && i < (*node)->operand_count; i++) {
            if (!self->facts->nodes[(*node)->number].subscripts[i].is_linear)
                return true;
        }
    }
    return false;
}

/* Given that those before it that can be computed ahead are chosen. */
static bool can_run_ahead(const planner *self, const nest_node *node)
{
    const node_facts *known = &self->facts->nodes[node->number];
    if (node->operation == NEST_CARRIED)
        return !java_kind_is_floating(node->kind) && known->range.is_linear;
    bool is_safe_load = node->operation == NEST_LOAD && !known->needs_check &&
                        !self->facts->arrays[facts_array_of(self->facts, node)].is_written;
    if (!kernel_is_pure(node) && !is_safe_load)
        return false;
    const nest_node *uses[NEST_MAX_USES];
    for (size_t i = nest_uses(node, uses); i-- > 0;) {
        if (uses[i]->loop == self->loop && !self->is_chosen[uses[i]->number])
            return false;
    }
    return true;
}

static void mark_ahead(const planner *self, const nest_node *node)
{
    if (node->loop != self->loop || self->plan->is_ahead[node->number])
        return;
    self->plan->is_ahead[node->number] = true;
    const nest_node *uses[NEST_MAX_USES];
    for (size_t i = nest_uses(node, uses); i-- > 0;)
        mark_ahead(self, uses[i]);
}

static void plan_ahead(const planner *self)
{
    block_plan *plan = self->plan;
    choose_none(self);
    VECTOR_EACH (variable, &self->loop->carried)
        self->is_chosen[(*variable)->number] = can_run_ahead(self, *variable);
    VECTOR_EACH (node, &self->loop->body) {
        size_t number = (*node)->number;
        self->is_chosen[number] = self->is_marked[number] && can_run_ahead(self, *node);
        if (self->is_chosen[number] && is_costly(*node) && plan->buffer_count < BLOCK_MOST_BUFFERS) {
            plan->buffers[plan->buffer_count++].node = *node;
            mark_ahead(self, *node);
        }
    }
}

static bool can_be_cut(const planner *self)
{
    const nest_loop *loop = self->loop;
    VECTOR_EACH (node, &loop->body) {
        if (self->is_marked[(*node)->number] &&
            ((*node)->inner || ((*node)->operation == NEST_STORE && nest_is_in_header(*node))))
            return false;
    }
    const nest_node *sides[2];
    return !loop->depth || (self->facts->nodes[loop->node->number].is_counted && nest_is_true(loop->again) &&
                            nest_test_sides(loop, sides) >= 0 && !kernel_spends(self->request, loop));
}

bool block_plan_make(const kernel_request *request, const bool *is_marked, const nest_loop *loop,
                     arena *memory, block_plan *out)
{
    planner self = {request, request->facts, is_marked, loop, .plan = out};
    if (most_iterations(&self) < LEAST_ITERATIONS || !can_be_cut(&self))
        return false;
    size_t node_count = self.facts->nest->nodes.count;
    self.is_chosen = ARENA_NEW(memory, bool, node_count);
    *out = (block_plan){.is_ahead = ARENA_NEW(memory, bool, node_count)};
    if (!self.is_chosen || !out->is_ahead)
        return false;
    if (!plan_folds(&self) || has_scalar_effect(&self))
        plan_ahead(&self);
    return out->buffer_count;
}
