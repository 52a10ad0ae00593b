#include "compiler/kernels/cpu/groups.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/kernels/operations.h"

enum {
    LEAST_CELLS = 1 << 13, /* fewer stay in the processor's nearest caches */
    MOST_BODY_NODES = 48,  /* a longer body hides the moves */
};

typedef struct {
    const kernel_request *request;
    const nest_facts *facts;
    const bool *is_marked;
    const nest_loop *innermost;
} grouping;

/* NULL unless each loop that the kernel runs lies in the one before. */
static const nest_loop *find_innermost(const nest *source, const bool *is_marked)
{
    const nest_loop *innermost = source->loop;
    VECTOR_EACH (loop, &source->loops) {
        if (!(*loop)->depth || !is_marked[(*loop)->node->number])
            continue;
        if ((*loop)->outer != innermost)
            return NULL;
        innermost = *loop;
    }
    return innermost->depth ? innermost : NULL;
}

static int64_t most_iterations(const grouping *self, const nest_loop *loop)
{
    return self->facts->nodes[loop->node->number].most_iterations;
}

/* True if a step of that loop moves the subscript further than all of the loops inside it can. */
static bool tells_iteration(const grouping *self, const linear_form *form, const nest_loop *loop)
{
    wide reach = 0;
    for (const nest_loop *inner = self->innermost; inner != loop; inner = inner->outer)
        reach += (wide)llabs(form->coefficients[inner->depth]) * (most_iterations(self, inner) - 1);
    return llabs(form->coefficients[loop->depth]) > reach;
}

/* True if each pass through the innermost body has its own element, the same in all outer iterations. */
static bool has_own_cell(const grouping *self, const nest_node *access)
{
    const nest_range *subscripts = self->facts->nodes[access->number].subscripts;
    for (const nest_loop *loop = self->innermost; loop->depth; loop = loop->outer) {
        bool is_told = false;
        for (uint32_t i = 0; i < access->operand_count; i++) {
            if (!subscripts[i].is_linear || subscripts[i].form.coefficients[0])
                return false;
            is_told |= tells_iteration(self, &subscripts[i].form, loop);
        }
        if (!is_told)
            return false;
    }
    return true;
}

static bool keeps_to_own_cell(const grouping *self, const nest_node *access)
{
    VECTOR_EACH (other, &self->facts->nest->nodes) {
        if (facts_moves_element_of(self->facts, *other, facts_array_of(self->facts, access)) &&
            memcmp((const void *)(*other)->operands, (const void *)access->operands,
                   sizeof access->operands) != 0)
            return false;
    }
    return access->loop == self->innermost && has_own_cell(self, access);
}

static bool allows_groups(const grouping *self, const nest_node *node)
{
    if (node->operation == NEST_RESULT || node->operation == NEST_MATH || kernel_stops(self->request, node) ||
        kernel_checks(self->request, node))
        return false;
    if (node->operation == NEST_CARRIED)
        return self->facts->nodes[node->number].range.is_linear;
    if (node->inner)
        return nest_is_true(node->inner->again) && !kernel_spends(self->request, node->inner);
    if (!nest_is_access(node))
        return true;
    return kernel_ranges_hold(node) && (!self->facts->arrays[facts_array_of(self->facts, node)].is_written ||
                                        keeps_to_own_cell(self, node));
}

/* True if the inner loops run alike, with the same counters, in all outer iterations. */
static bool repeats_inner_loops(const grouping *self, arena *memory)
{
    const nest *source = self->facts->nest;
    bool *is_used = ARENA_NEW(memory, bool, source->nodes.count);
    if (!is_used)
        return false;
    for (const nest_loop *loop = self->innermost; loop->depth; loop = loop->outer) {
        is_used[loop->node->number] = true;
        VECTOR_EACH (variable, &loop->carried)
            is_used[(*variable)->number] = self->is_marked[(*variable)->number];
    }
    nest_mark_uses(source, is_used);
    VECTOR_EACH (node, &source->nodes) {
        bool is_outer_variable = (*node)->operation == NEST_CARRIED && !(*node)->loop->depth;
        if (is_used[(*node)->number] && (is_outer_variable || nest_is_access(*node)))
            return false;
    }
    return true;
}

static bool gains_by_groups(const grouping *self)
{
    for (size_t i = 0; i < self->facts->nest->arrays.count; i++)
        if (self->request->layouts[i].needs_row_order)
            return false;
    double cells = 1;
    for (const nest_loop *loop = self->innermost; loop->depth; loop = loop->outer)
        cells *= (double)most_iterations(self, loop);
    return cells >= LEAST_CELLS && self->innermost->body.count <= MOST_BODY_NODES;
}

const nest_loop *group_find_loop(const kernel_request *request, const bool *is_marked, arena *memory)
{
    const nest *source = request->facts->nest;
    grouping self = {request, request->facts, is_marked, find_innermost(source, is_marked)};
    if (!self.innermost || !gains_by_groups(&self))
        return NULL;
    VECTOR_EACH (node, &source->nodes) {
        if (is_marked[(*node)->number] && !allows_groups(&self, *node))
            return NULL;
    }
    return repeats_inner_loops(&self, memory) ? self.innermost : NULL;
}
