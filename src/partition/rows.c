/* The rows that a stretch of outer iterations touches. Linear subscripts give them at once; others need new
 * ranges. */
#include "partition/analysis.h"
#include "partition/ranges.h"

static bool moves_element(const nest_facts *facts, const nest_node *node)
{
    const node_facts *known = &facts->nodes[node->number];
    return (node->operation == NEST_LOAD || node->operation == NEST_STORE) && known->is_needed &&
           !known->appends;
}

void analyse_rows(analysis *self)
{
    nest_facts *facts = self->facts;
    index_span middle = {facts->iterations / 2, facts->iterations / 2 + 1};
    ranges_find(facts->nest, &facts->binding, &middle, facts->scratch);
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!moves_element(facts, *node) || facts->nodes[(*node)->number].row_offset.is_linear)
            continue;
        const value_range *all = facts->nodes[(*node)->number].subscripts;
        const value_range *one = facts->scratch[(*node)->number].subscripts;
        facts->has_curved_rows |= all->least != one->least || all->most != one->most;
    }
}

static value_range rows_of_access(const nest_facts *facts, const nest_node *access, index_span iterations)
{
    const node_facts *known = &facts->nodes[access->number];
    value_range all = known->subscripts[0];
    if (facts->has_curved_rows)
        return facts->scratch[access->number].subscripts[0];
    if (!known->row_offset.is_linear)
        return all;
    int64_t step = all.form.coefficients[0];
    int64_t least = known->row_offset.least + step * (step > 0 ? iterations.first : iterations.end - 1);
    int64_t most = known->row_offset.most + step * (step > 0 ? iterations.end - 1 : iterations.first);
    return (value_range){.least = least > all.least ? least : all.least,
                         .most = most < all.most ? most : all.most};
}

void facts_rows(const nest_facts *facts, index_span iterations, index_span *rows)
{
    if (facts->has_curved_rows)
        ranges_find(facts->nest, &facts->binding, &iterations, facts->scratch);
    for (size_t i = 0; i < facts->nest->arrays.count; i++)
        rows[i] = (index_span){0};
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!moves_element(facts, *node))
            continue;
        value_range touched = rows_of_access(facts, *node, iterations);
        index_span whole = {0, facts->binding.arrays[(*node)->index].dimensions[0]};
        index_span *all = &rows[facts_array_of(facts, *node)];
        *all = span_around(*all, span_within((index_span){touched.least, touched.most + 1}, whole));
    }
}
