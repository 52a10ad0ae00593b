/*
 * A nest is worth running near its data if it filters: if it reads much there and gives back little. These
 * are the two tests of Chen, Chen, Kandemir and Nadgir, "Compiler-Based Code Partitioning for Intelligent
 * Embedded Disk Processing". A statement U[..] = .. V[..] .. filters if c * |U| < |V|, and a nest if any
 * statement does. A variable counts as an array of one element, and V must be resident. The caller applies c.
 *
 * The tests differ in what |V| is. For `u[i] = v[i][0]` over an n by n array v, the first takes all n * n
 * elements and sees a filter. The second takes the n that are touched, and sees none.
 */
#include "compiler/nests/filtering.h"

#include <string.h>

#include "compiler/nests/sets.h"

typedef struct {
    element_sets sets;
    filter_strategy strategy;
    double *sizes; /* for each access; 0 until it is known */
    bool *is_used;
} measurer;

static double size_of(measurer *self, const nest_node *node)
{
    const nest_facts *facts = self->sets.facts;
    if (!nest_is_access(node))
        return 1;
    if (self->strategy != FILTER_BY_ELEMENTS)
        return facts_element_count(facts, node->index);
    double *size = &self->sizes[node->number];
    return *size > 0 ? *size : (*size = sets_count(&self->sets, node));
}

static void weigh_statement(measurer *self, const nest_node *target, filter_statement *best)
{
    const nest *source = self->sets.facts->nest;
    memset(self->is_used, 0, source->nodes.count);
    self->is_used[target->number] = true;
    nest_mark_uses(source, self->is_used);
    VECTOR_EACH (load, &source->nodes) {
        if ((*load)->operation != NEST_LOAD || !self->is_used[(*load)->number] ||
            !source->arrays.items[(*load)->index].is_resident)
            continue;
        filter_statement statement = {target, *load, size_of(self, target), size_of(self, *load)};
        if (!best->target || statement.read * best->written > best->read * statement.written)
            *best = statement;
    }
}

situ_status filtering_find(const nest_facts *facts, filter_strategy strategy, filter_statement *out,
                           situ_error *error)
{
    const nest *source = facts->nest;
    measurer self = {{.facts = facts},
                     strategy,
                     calloc(source->nodes.count, sizeof(double)),
                     calloc(source->nodes.count, sizeof(bool))};
    bool has_memory = self.sizes && self.is_used;
    *out = (filter_statement){0};
    VECTOR_EACH (node, &source->nodes) {
        bool is_target = (*node)->operation == NEST_STORE ||
                         ((*node)->operation == NEST_CARRIED && !(*node)->loop->depth) ||
                         ((*node)->operation == NEST_STOP && facts->nodes[(*node)->number].is_needed);
        if (has_memory && is_target)
            weigh_statement(&self, *node, out);
    }
    sets_release(&self.sets);
    free(self.is_used);
    free(self.sizes);
    return has_memory ? SITU_OK : situ_fail_memory(error);
}
