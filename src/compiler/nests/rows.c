/*
 * Arrays are shared out among devices by rows, so the host must know which rows an iteration range may touch.
 * The answer may be too wide, but never too narrow.
 *
 * A linear first subscript gives it at once: iterations 10 to 19 of `a[i - 1] + a[i + 1]` touch rows 9 to 20.
 * A subscript such as `i / 3` moves with the loop but has no form. The rows are then called curved, and the
 * ranges of all values are found anew for just those iterations. A subscript that does not move with the loop
 * at all, as in `table[x & 255]`, gives the same rows for every range.
 */
#include "compiler/nests/rows.h"

#include "compiler/nests/value_ranges.h"

static bool moves_element(const nest_facts *facts, const nest_node *node)
{
    return facts_moves_element(facts, node) && !facts_is_append(facts, node);
}

void rows_find_curved(nest_facts *facts)
{
    index_span middle = span_only(facts->iterations / 2);
    ranges_find(facts->nest, &facts->binding, &middle, facts->scratch);
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!moves_element(facts, *node) || facts->nodes[(*node)->number].row_offset.is_linear)
            continue;
        const nest_range *all = facts->nodes[(*node)->number].subscripts;
        const nest_range *one = facts->scratch[(*node)->number].subscripts;
        facts->has_curved_rows |= all->least != one->least || all->most != one->most;
    }
}

static index_span rows_of_access(const nest_facts *facts, const nest_node *access, index_span iterations)
{
    const node_facts *known = &facts->nodes[access->number];
    if (facts->has_curved_rows)
        return range_span(&facts->scratch[access->number].subscripts[0]);
    index_span all = range_span(&known->subscripts[0]);
    if (!known->row_offset.is_linear)
        return all;
    wide at_first = (wide)known->subscripts[0].form.coefficients[0] * iterations.first;
    wide at_last = (wide)known->subscripts[0].form.coefficients[0] * (iterations.end - 1);
    return span_within(all, span_between(known->row_offset.least + wide_lesser(at_first, at_last),
                                         known->row_offset.most + wide_greater(at_first, at_last) + 1));
}

/* An array with no elements has no rows to move, however long its first dimension is. */
static index_span rows_with_elements(const nest_facts *facts, uint32_t array)
{
    return span_between(0, facts_element_count(facts, array) > 0 ? facts->binding.arrays[array].dimensions[0]
                                                                 : 0);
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
        index_span touched = rows_of_access(facts, *node, iterations);
        index_span *all = &rows[facts_array_of(facts, *node)];
        *all = span_around(*all, span_within(touched, rows_with_elements(facts, (*node)->index)));
    }
}
