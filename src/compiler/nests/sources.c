/*
 * A node depends on all that the nodes which it uses depend on. The sets spread along the uses until nothing
 * grows, which takes several rounds where inner loops carry values. They do not spread into the outer loop's
 * own variables: in `t += s; s += k; k += a[i]`, the next t depends on t and s, but not on k. carried.c
 * follows such chains.
 */
#include "compiler/nests/sources.h"

/* The node itself, or the loop around it that lies directly in the outer loop. */
static const nest_node *statement_of(const nest_node *node)
{
    while (node->loop->depth)
        node = node->loop->node;
    return node;
}

/* A load sees no store of the nest's if each store that meets it comes later in the same outer iteration. */
static bool may_see_store(element_sets *sets, const nest_node *load)
{
    const nest_facts *facts = sets->facts;
    VECTOR_EACH (store, &facts->nest->nodes) {
        if ((*store)->operation == NEST_STORE &&
            facts_array_of(facts, *store) == facts_array_of(facts, load) &&
            (statement_of(*store)->number <= statement_of(load)->number ||
             !sets_never_meet_across_iterations(sets, *store, load)))
            return true;
    }
    return false;
}

static void spread(const nest *source, const nest_loop *within, source_set *sources)
{
    for (bool grew = true; grew;) {
        grew = false;
        VECTOR_EACH (node, &source->nodes) {
            if (!nest_is_inside(*node, within) ||
                ((*node)->operation == NEST_CARRIED && !(*node)->loop->depth))
                continue;
            const nest_node *uses[NEST_MAX_USES];
            source_set *own = &sources[(*node)->number];
            for (size_t i = nest_uses(*node, uses); i-- > 0;) {
                grew |= (sources[uses[i]->number] & ~*own) != 0;
                *own |= sources[uses[i]->number];
            }
        }
    }
}

void sources_find(const nest_facts *facts, source_set *sources)
{
    const nest_nodes *variables = &facts->nest->loop->carried;
    for (size_t i = 0; i < variables->count; i++) {
        if (!facts->nodes[variables->items[i]->number].range.is_linear)
            sources[variables->items[i]->number] = (source_set)1 << i;
    }
    spread(facts->nest, facts->nest->loop, sources);
}

void sources_find_in_loop(const nest_facts *facts, const nest_node *variable, source_set *sources)
{
    sources[variable->number] = 1;
    spread(facts->nest, variable->loop, sources);
}

void sources_add_stores(element_sets *sets, source_set *sources)
{
    VECTOR_EACH (node, &sets->facts->nest->nodes) {
        if ((*node)->operation == NEST_LOAD && may_see_store(sets, *node))
            sources[(*node)->number] |= source_stored;
    }
    spread(sets->facts->nest, sets->facts->nest->loop, sources);
}
