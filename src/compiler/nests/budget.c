/*
 * Iteration ranges run side by side, so if a nest stops, the later ones run iterations that Java never
 * reaches. Those may take for ever: their data may be such that an inner loop does not end, or the outer loop
 * may count to Long.MAX_VALUE and rely on a `break`, as in
 *
 *     for (long i = 0; i < Long.MAX_VALUE; i++) if (hash(i) == a.get(0)) break;
 *
 * So a nest that may stop takes only so many outer iterations at a time, and each range has a budget for the
 * iterations of its inner loops, past which it gives up. Where nothing stopped before either limit, Java does
 * get there, and the rest is offered again with a higher limit. What a worker wastes is thus at most the
 * first limits, or a fixed multiple of what Java does.
 */
#include "compiler/nests/budget.h"

#include <math.h>

enum {
    LEAST_REACH = 1 << 16,
    SHORT_ITERATIONS = 1 << 12, /* a search that is no longer is not worth an instruction in each iteration */
};

/* The most iterations that a loop takes if it goes over the data. */
static double reach_of(const nest_facts *facts)
{
    double elements = 0;
    for (size_t i = 0; i < facts->nest->arrays.count; i++)
        elements += facts_element_count(facts, i);
    return fmax(elements, LEAST_REACH);
}

bool budget_may_not_end(const nest_facts *facts, const nest_node *node)
{
    return node->inner && node->loop && (double)facts->nodes[node->number].most_iterations > reach_of(facts);
}

static bool is_long_search(const nest_facts *facts, const nest_node *node)
{
    return node->inner && !nest_is_true(node->inner->again) &&
           facts->nodes[node->number].most_iterations > SHORT_ITERATIONS;
}

/* What is known of all iterations holds for the first ones. */
static void shorten(nest_facts *facts, double most)
{
    if ((double)facts->iterations <= most)
        return;
    VECTOR_EACH (node, &facts->nest->nodes)
        facts->nodes[(*node)->number].runs *= (*node)->loop ? most / (double)facts->iterations : 1;
    facts->iterations = (int64_t)most;
    facts->is_shortened = true;
}

void budget_set_limits(nest_facts *facts)
{
    if (facts->binding.most_iterations)
        shorten(facts, (double)facts->binding.most_iterations);
    if (!facts->may_stop)
        return;
    shorten(facts, fmax(reach_of(facts), FACTS_LIMIT_GROWTH * (double)facts->binding.earlier_iterations));
    VECTOR_EACH (node, &facts->nest->nodes) {
        node_facts *known = &facts->nodes[(*node)->number];
        known->spends_budget = !facts->serial_reason && known->is_needed &&
                               (budget_may_not_end(facts, *node) || is_long_search(facts, *node));
        facts->has_budget |= known->spends_budget;
    }
}
