/*
 * Finds what holds however WRAM is shared out:
 *
 * - Which nodes are computed. One with a single user is deferred, so that only the branch that needs it pays.
 * - Each access's address as a linear form in bytes, if it has one. If not, whether it creeps, as `a[k]` does
 *   with an occasional `k++`, or is scattered, as `a[b[i]]` is.
 * - For each array, whether tasklets write rows of their own, and whether they fill them with no gap.
 * - For each loop, whether it can be counted before it starts, and how far it is unrolled.
 * - Edges: comparisons such as `i == 0` or `i < n - 1`, which have one value except near an end of the loop.
 * - Fixed factors: a factor or a divisor that the nest does not change, and so could be a constant.
 */
#include "compiler/kernels/dpu/survey.h"

#include <math.h>
#include <string.h>

#include <xxhash.h>

#include "compiler/kernels/dpu/cost.h"
#include "compiler/kernels/operations.h"

enum {
    UNROLLED_INSTRUCTIONS = 128,
    MOST_UNROLLING = 16,
    NEAR_BYTES = 64,
    SMALL_FACTOR = 8,
    EDGE_ITERATIONS = 16,
    LEAST_FIXED_RUNS = 1000,
};

/* An access that is only checked needs its subscripts, but neither its element nor the value to store. */
static void mark_check(const nest_node *access, bool *is_marked)
{
    for (uint32_t i = 0; i < access->operand_count; i++)
        is_marked[access->operands[i]->number] = true;
    is_marked[access->predicate->number] = true;
    is_marked[access->loop->node->number] |= access->loop->depth != 0;
}

static void mark_computed(dpu_plan *self, bool *is_marked)
{
    VECTOR_EACH (node, &self->source->nodes) {
        is_marked[(*node)->number] |=
            kernel_stops(self->request, *node) || kernel_stores(self->request, *node);
        if (kernel_checks(self->request, *node))
            mark_check(*node, is_marked);
    }
    VECTOR_EACH (node, &self->source->loop->carried)
        is_marked[(*node)->number] = true;
    nest_mark_uses(self->source, is_marked);
    for (size_t number = 0; number < self->source->nodes.count; number++)
        self->nodes[number].is_computed = is_marked[number];
}

static void find_deferred(dpu_plan *self)
{
    VECTOR_EACH (node, &self->source->nodes) {
        const nest_node *user = *node;
        if (!dpu_node_of(self, user)->is_computed && !kernel_checks(self->request, user))
            continue;
        const nest_node *uses[NEST_MAX_USES];
        for (size_t i = nest_uses(user, uses); i-- > 0;) {
            dpu_node *used = dpu_node_of(self, uses[i]);
            used->is_deferred = ++used->user_count == 1 && user->loop && uses[i]->loop == user->loop &&
                                kernel_is_pure(uses[i]) && uses[i]->kind != JAVA_BOOLEAN;
        }
    }
}

/* The most that the form times the sign can be at the loop's first iteration. */
static double extreme_at_start(const dpu_plan *self, const nest_loop *loop, const linear_form *form, int sign)
{
    double most = sign * (double)form->constant;
    for (const nest_loop *outer = loop->outer; outer; outer = outer->outer) {
        double coefficient = sign * (double)form->coefficients[outer->depth];
        if (coefficient > 0)
            most += coefficient * dpu_node_of(self, outer->node)->most_iterations;
    }
    return most;
}

static bool header_has_effects(const dpu_plan *self, const nest_loop *loop)
{
    for (size_t i = 0; i < loop->header_count; i++) {
        const nest_node *node = loop->body.items[i];
        if (node->predicate && (dpu_node_of(self, node)->is_computed || kernel_checks(self->request, node)))
            return true;
    }
    return false;
}

static void count_loop(dpu_plan *self, const nest_loop *loop)
{
    dpu_node *planned = dpu_node_of(self, loop->node);
    const node_facts *known = &self->facts->nodes[loop->node->number];
    planned->is_counted = !loop->depth;
    planned->most_iterations = loop->depth ? INFINITY : (double)self->facts->iterations;
    if (!loop->depth || !known->is_counted)
        return;
    double most = extreme_at_start(self, loop, &known->limit, 1);
    double step = -(double)known->limit.coefficients[loop->depth];
    planned->most_iterations = fmax(floor(most / step) + 1, 1);
    planned->is_counted = most < INT32_MAX && extreme_at_start(self, loop, &known->limit, -1) < INT32_MAX &&
                          step < INT32_MAX && kernel_ranges_hold(loop->node) &&
                          !header_has_effects(self, loop);
}

/* The unrolled loop should stay well inside one overlay. */
static uint32_t unrolling_of(const dpu_plan *self, const nest_loop *loop)
{
    uint32_t instructions = 0;
    VECTOR_EACH (node, &loop->body) {
        const dpu_node *planned = dpu_node_of(self, *node);
        if (planned->is_computed && (*node)->inner)
            return 1;
        if (planned->is_computed && !self->facts->nodes[(*node)->number].range.is_linear)
            instructions += dpu_instructions_of(*node) + (planned->is_linear ? 0 : nest_is_access(*node));
    }
    uint32_t unrolling = MOST_UNROLLING;
    while (unrolling > 1 && (unrolling * instructions > UNROLLED_INSTRUCTIONS ||
                             (loop->depth && unrolling > dpu_node_of(self, loop->node)->most_iterations)))
        unrolling /= 2;
    return unrolling;
}

static void find_edge(dpu_plan *self, const nest_node *comparison)
{
    const node_facts *facts = self->facts->nodes;
    const nest_range *left = &facts[comparison->operands[0]->number].range;
    const nest_range *right = &facts[comparison->operands[1]->number].range;
    uint32_t depth = comparison->loop->depth;
    int64_t slope = right->form.coefficients[depth] - left->form.coefficients[depth];
    double iterations = dpu_node_of(self, comparison->loop->node)->most_iterations;
    if (!left->is_linear || !right->is_linear || llabs(slope) != 1 ||
        iterations > INT32_MAX - 2 * EDGE_ITERATIONS ||
        memcmp(left->form.coefficients, right->form.coefficients, depth * sizeof slope) != 0 ||
        facts[comparison->number].range.least == facts[comparison->number].range.most)
        return;
    double meeting = (double)((wide)left->form.constant - right->form.constant) * (double)slope;
    dpu_node *planned = dpu_node_of(self, comparison);
    planned->slope = (int)slope;
    if (fabs(meeting) <= fmin(EDGE_ITERATIONS, iterations / 2))
        planned->edge = DPU_EDGE_FIRST;
    else if (fabs(meeting - iterations) <= EDGE_ITERATIONS)
        planned->edge = DPU_EDGE_LAST;
}

static void find_edges(dpu_plan *self, const nest_loop *loop)
{
    VECTOR_EACH (node, &loop->body) {
        bool compares = (*node)->operation == NEST_EQUAL || (*node)->operation == NEST_LESS;
        if (compares && dpu_node_of(self, *node)->is_computed && !nest_is_in_header(*node))
            find_edge(self, *node);
    }
}

static bool add_term(int64_t *sum, int64_t factor, int64_t stride)
{
    int64_t term;
    return !__builtin_mul_overflow(factor, stride, &term) && !__builtin_add_overflow(*sum, term, sum) &&
           *sum < FORM_MOST_COEFFICIENT && *sum > -FORM_MOST_COEFFICIENT;
}

/* Gives the bytes between two neighbours in the first dimension. */
static int64_t find_address(dpu_plan *self, const nest_node *access, int64_t element_bytes)
{
    dpu_node *planned = dpu_node_of(self, access);
    const nest_range *subscripts = self->facts->nodes[access->number].subscripts;
    int64_t stride = facts_element_count(self->facts, access->index) > 0 ? element_bytes : 0;
    planned->is_linear = !self->facts->nodes[access->number].appends;
    for (uint32_t i = access->operand_count; i-- > 0;) {
        const linear_form *form = &subscripts[i].form;
        planned->is_linear &=
            subscripts[i].is_linear && add_term(&planned->address.constant, form->constant, stride);
        for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++)
            planned->is_linear &=
                add_term(&planned->address.coefficients[depth], form->coefficients[depth], stride);
        if (i)
            stride *= self->facts->binding.arrays[access->index].dimensions[i];
    }
    return stride;
}

static bool is_small_constant(const nest_node *node)
{
    return node->operation == NEST_CONSTANT && node->bits + SMALL_FACTOR <= (uint64_t)2 * SMALL_FACTOR;
}

/* True if it is the variable, or the variable moved by a little. */
static bool stays_near(const nest_node *node, const nest_node *variable, int depth_left)
{
    if (node == variable || !depth_left)
        return node == variable;
    if (node->operation == NEST_CHOOSE)
        return stays_near(node->operands[1], variable, depth_left - 1) &&
               stays_near(node->operands[2], variable, depth_left - 1);
    return (node->operation == NEST_ADD || node->operation == NEST_SUBTRACT) &&
           is_small_constant(node->operands[1]) && stays_near(node->operands[0], variable, depth_left - 1);
}

/* Whether a value may be far from what it was in the iteration before. Its operands have been judged. */
static bool jumps(const dpu_plan *self, const nest_node *node)
{
    enum { MOST_STEPS = 5 };
    const nest_range *range = &self->facts->nodes[node->number].range;
    if (range->is_linear)
        return llabs(range->form.coefficients[node->loop->depth]) > SMALL_FACTOR;
    if (node->operation == NEST_CARRIED)
        return !stays_near(node->next, node, MOST_STEPS);
    if (!kernel_is_pure(node) || (node->operation == NEST_MULTIPLY && !is_small_constant(node->operands[1]) &&
                                  !is_small_constant(node->operands[0])))
        return true;
    for (uint32_t i = node->operation == NEST_CHOOSE; i < node->operand_count; i++) {
        if (node->operands[i]->loop == node->loop && dpu_node_of(self, node->operands[i])->is_scattered)
            return true;
    }
    return false;
}

static bool is_scattered(const dpu_plan *self, const nest_node *access, int64_t row_bytes)
{
    const dpu_node *planned = dpu_node_of(self, access);
    if (planned->is_linear)
        return llabs(planned->address.coefficients[access->loop->depth]) > NEAR_BYTES;
    for (uint32_t i = 0; i < access->operand_count; i++) {
        const nest_node *subscript = access->operands[i];
        bool changes_row = i + 1 < access->operand_count && row_bytes > NEAR_BYTES;
        if (subscript->loop == access->loop && (changes_row || dpu_node_of(self, subscript)->is_scattered))
            return true;
    }
    return false;
}

/* A load's value jumps, whatever its address does, so the accesses are judged last. */
static void find_scattered(dpu_plan *self)
{
    const nest_nodes *nodes = &self->source->nodes;
    VECTOR_EACH (node, nodes)
        dpu_node_of(self, *node)->is_scattered = (*node)->loop && jumps(self, *node);
    for (size_t number = nodes->count; number-- > 0;) {
        const nest_node *node = nodes->items[number];
        if (dpu_moves_element(self, node))
            self->nodes[number].is_scattered = is_scattered(self, node, dpu_array_of(self, node)->row_bytes);
    }
}

/*
 * The rows in an iteration range's words are those of every needed access, also of one that this kernel
 * leaves out.
 */
static bool has_own_rows(const nest_facts *facts, uint32_t array)
{
    int64_t step = 0;
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    VECTOR_EACH (node, &facts->nest->nodes) {
        const node_facts *known = &facts->nodes[(*node)->number];
        if (!facts_moves_element_of(facts, *node, array))
            continue;
        if (known->appends)
            return true;
        if (!known->row_offset.is_linear || (step && step != known->subscripts[0].form.coefficients[0]))
            return false;
        step = known->subscripts[0].form.coefficients[0];
        least = known->row_offset.least < least ? known->row_offset.least : least;
        most = known->row_offset.most > most ? known->row_offset.most : most;
        if ((double)most - (double)least >= (double)llabs(step))
            return false;
    }
    return true;
}

/* 1 or -1 if all loops move the access that way, else 0. */
static int direction_of(const dpu_node *access)
{
    int direction = access->address.coefficients[0] < 0 ? -1 : 1;
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++) {
        if (access->address.coefficients[depth] * direction < 0)
            return 0;
    }
    return access->is_linear ? direction : 0;
}

static void note_access(dpu_plan *self, const nest_node *access)
{
    uint32_t identity = facts_array_of(self->facts, access);
    const array_facts *known = &self->facts->arrays[identity];
    const dpu_node *planned = dpu_node_of(self, access);
    dpu_array *array = &self->arrays[identity];
    array->access = access;
    array->element = self->source->arrays.items[access->index].element;
    array->element_bytes = 1U << java_kind_shift(array->element);
    array->row_bytes = find_address(self, access, array->element_bytes);
    array->size_bytes = array->row_bytes * self->facts->binding.arrays[access->index].dimensions[0];
    array->is_reused |= !planned->is_linear || !planned->address.coefficients[0];
    if (access->operation != NEST_STORE)
        return;
    if (!array->is_written)
        array->has_own_rows = has_own_rows(self->facts, identity);
    array->is_written = true;
    array->is_summed = known->is_summed;
    array->is_appended = self->facts->nodes[access->number].appends;
    array->filling = array->is_appended ? 1 : known->is_covered ? direction_of(planned) : 0;
}

bool dpu_is_fixed_factor(const dpu_plan *self, const nest_node *node, uint32_t number)
{
    const nest_node *operand = node->operands[number];
    const nest_range *range = &self->facts->nodes[operand->number].range;
    bool divides = number && (node->operation == NEST_DIVIDE || node->operation == NEST_REMAINDER);
    return (node->operation == NEST_MULTIPLY || divides) && node->loop &&
           !java_kind_is_floating(node->kind) && !operand->loop && operand->operation != NEST_CONSTANT &&
           range->least == range->most;
}

uint64_t dpu_hash_fixed_factors(const dpu_plan *self)
{
    uint64_t hash = 0;
    VECTOR_EACH (node, &self->source->nodes) {
        const node_facts *facts = self->facts->nodes;
        if (!dpu_node_of(self, *node)->is_computed || facts[(*node)->number].range.is_linear ||
            facts[(*node)->number].runs < LEAST_FIXED_RUNS)
            continue;
        for (uint32_t i = 0; i < (*node)->operand_count; i++) {
            if (dpu_is_fixed_factor(self, *node, i))
                hash = XXH3_64bits_withSeed(&facts[(*node)->operands[i]->number].range.least, sizeof(int64_t),
                                            hash);
        }
    }
    return hash;
}

bool dpu_survey(dpu_plan *self)
{
    const nest *source = self->source;
    bool *is_marked = ARENA_NEW(&self->memory, bool, source->nodes.count);
    if (!is_marked)
        return false;
    mark_computed(self, is_marked);
    find_deferred(self);
    VECTOR_EACH (node, &source->nodes) {
        if (dpu_moves_element(self, *node))
            note_access(self, *node);
    }
    find_scattered(self);
    VECTOR_EACH (loop, &source->loops) {
        count_loop(self, *loop);
        dpu_node_of(self, (*loop)->node)->unrolling = unrolling_of(self, *loop);
        find_edges(self, *loop);
    }
    return true;
}
