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
