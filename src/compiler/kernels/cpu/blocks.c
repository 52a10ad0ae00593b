/*
 * LLVM adds the terms of a floating-point sum one by one. A sum under a condition keeps the whole loop
 * scalar, as does `if (x < least) least = x`. But if nothing else in the loop uses the variable, its update
 * can be applied to a neutral value instead. That gives the iteration's term, which needs no earlier
 * iteration:
 *
 *     if (x > 0) s += Math.log(x);        terms[k] = x > 0 ? -0.0 + Math.log(x) : -0.0;
 *
 * An extreme that others use, as in `if (x < least) least = x; else ...`, or that is written in another way,
 * cannot be folded. But in a long loop it seldom changes, and so it is taken as steady.
 *
 * Where the loop stays scalar even so, as with a running mean or a histogram, its divisions and functions of
 * Math can still be computed ahead, if they need only counters and arrays that the nest does not write. A
 * function that is faster on a whole buffer is computed ahead in any case.
 */
#include "compiler/kernels/cpu/blocks.h"

#include <string.h>

#include "compiler/ir/math_library.h"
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

static bool takes_buffer(const nest_node *node)
{
    return node->operation == NEST_MATH && math_library_takes_buffer((vm_math_function)node->index);
}

/* It goes through many iterations, here or with the loops around. */
static bool is_long_lived(const planner *self, const nest_node *variable)
{
    return variable->operands[0]->operation == NEST_CARRIED || most_iterations(self) >= LONG_SUM_TERMS;
}

/* A short and plain sum is as fast in the loop, where its additions hide the rest. */
static bool gains_by_folding(const planner *self, const nest_node *variable, carry_kind kind)
{
    return kind != CARRY_SUM || variable->next->operation == NEST_CHOOSE || is_long_lived(self, variable);
}

/* True if the loop chooses whether to keep the variable by comparing something with `extreme`. */
static bool is_kept_by(const planner *self, const nest_node *variable, const nest_node *extreme)
{
    VECTOR_EACH (node, &self->loop->body) {
        if ((*node)->operation != NEST_CHOOSE ||
            ((*node)->operands[1] != variable && (*node)->operands[2] != variable))
            continue;
        const nest_node *condition = (*node)->operands[0];
        if ((condition->operation == NEST_LESS || condition->operation == NEST_LESS_OR_EQUAL) &&
            has_operand(condition, extreme))
            return variable->next->operation == NEST_CHOOSE;
    }
    return false;
}

static bool add_steady(const planner *self, const nest_node *variable, const nest_node *extreme)
{
    block_plan *plan = self->plan;
    if (plan->steady_count == BLOCK_MOST_BUFFERS || !is_kept_by(self, variable, extreme))
        return false;
    plan->steady[plan->steady_count++] = variable;
    return true;
}

/* Those that change only with an extreme, such as the place where it was found. */
static bool add_follower(const planner *self, const nest_node *variable)
{
    for (size_t i = 0; i < self->plan->steady_count; i++) {
        if (add_steady(self, variable, self->plan->steady[i]))
            return true;
    }
    return false;
}

/* A block that may run twice must have no effect. */
static bool has_effect(const planner *self)
{
    VECTOR_EACH (node, &self->loop->body) {
        if (kernel_stops(self->request, *node) || kernel_checks(self->request, *node) ||
            kernel_stores(self->request, *node))
            return true;
    }
    return false;
}

static bool is_floating_variable(const planner *self, const nest_node *variable)
{
    return self->is_marked[variable->number] && java_kind_is_floating(variable->kind);
}

static void plan_steady(const planner *self)
{
    if (has_effect(self))
        return;
    VECTOR_EACH (variable, &self->loop->carried) {
        if (is_floating_variable(self, *variable) && is_long_lived(self, *variable) &&
            fold_of(self, *variable) == CARRY_SERIAL)
            add_steady(self, *variable, *variable);
    }
}

static bool is_steady(const planner *self, const nest_node *variable)
{
    for (size_t i = 0; i < self->plan->steady_count; i++) {
        if (self->plan->steady[i] == variable)
            return true;
    }
    return false;
}

/* All floating-point variables are folded or steady, or none. False if one then keeps the loop scalar. */
static bool plan_folds(const planner *self)
{
    size_t count = 0;
    plan_steady(self);
    bool gains = self->plan->steady_count;
    VECTOR_EACH (variable, &self->loop->carried) {
        if (!self->is_marked[(*variable)->number] || is_steady(self, *variable))
            continue;
        bool is_floating = java_kind_is_floating((*variable)->kind);
        carry_kind kind = is_floating ? fold_of(self, *variable) : CARRY_SERIAL;
        if (kind == CARRY_SERIAL && (add_follower(self, *variable) || !is_floating))
            continue;
        if (kind == CARRY_SERIAL || count == BLOCK_MOST_BUFFERS) {
            self->plan->steady_count = 0;
            return false;
        }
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

static void plan_ahead(const planner *self, bool (*gains)(const nest_node *node))
{
    block_plan *plan = self->plan;
    choose_none(self);
    VECTOR_EACH (variable, &self->loop->carried)
        self->is_chosen[(*variable)->number] = can_run_ahead(self, *variable);
    VECTOR_EACH (node, &self->loop->body) {
        size_t number = (*node)->number;
        self->is_chosen[number] = self->is_marked[number] && can_run_ahead(self, *node);
        if (self->is_chosen[number] && gains(*node) && plan->buffer_count < BLOCK_MOST_BUFFERS) {
            plan->buffers[plan->buffer_count++].node = *node;
            mark_ahead(self, takes_buffer(*node) ? (*node)->operands[0] : *node);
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
    bool is_scalar = !plan_folds(&self) || has_scalar_effect(&self);
    plan_ahead(&self, is_scalar ? is_costly : takes_buffer);
    return out->buffer_count || out->steady_count;
}
