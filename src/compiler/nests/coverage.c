/*
 * An array is covered if the nest never reads it, and each iteration range writes every element of the rows
 * that it touches. Those rows then need not be sent to a device, or read into WRAM, before they are written.
 *
 * That is so for an append. Otherwise the subscripts must sweep the rows with no gap, as `a[i][j]` does with
 * j over the whole dimension, or `a[i * n + j]` with j below n; and a store must be made whatever the
 * conditions are, as in `if (c) a[i] = x; else a[i] = y`. In doubt an array is not covered, which costs only
 * time.
 */
#include "compiler/nests/coverage.h"

#include <string.h>

/* True if the subscript is the iteration of that loop, give or take a constant and the direction. */
static bool steps_by_one_with(const nest_range *subscript, uint32_t depth)
{
    linear_form others = subscript->form;
    others.coefficients[depth] = 0;
    return subscript->is_linear && llabs(subscript->form.coefficients[depth]) == 1 &&
           form_is_constant(&others);
}

/* As in `a[i * n + j]`, for j below n. */
static bool is_flattened(const nest_facts *facts, const nest_node *store)
{
    const nest_range *subscript = facts->nodes[store->number].subscripts;
    const linear_form *limit = &facts->nodes[store->loop->node->number].limit;
    return store->operand_count == 1 && store->loop->depth == 1 && subscript->is_linear &&
           llabs(subscript->form.coefficients[1]) == 1 && limit->coefficients[1] == -1 &&
           llabs(subscript->form.coefficients[0]) - 1 == limit->constant;
}

/* One loop for each dimension, and all but the first over the whole of it; or two over one. */
static bool covers_rows(const nest_facts *facts, const nest_node *store)
{
    const nest_range *subscripts = facts->nodes[store->number].subscripts;
    bool is_flat = is_flattened(facts, store);
    if (!is_flat && store->loop->depth + 1 != store->operand_count)
        return false;
    for (const nest_node *node = store; node->loop; node = node->loop->node) {
        uint32_t depth = node->loop->depth;
        const node_facts *loop = &facts->nodes[node->loop->node->number];
        linear_form limit = loop->limit;
        limit.coefficients[depth] = 0;
        if ((node != store && !nest_is_true(node->predicate)) || !nest_is_true(node->loop->again) ||
            nest_is_in_header(node) || !loop->is_counted || !form_is_constant(&limit) || limit.constant < 0 ||
            (!is_flat && !steps_by_one_with(&subscripts[depth], depth)))
            return false;
        if (depth && !is_flat &&
            (subscripts[depth].least ||
             subscripts[depth].most != facts->binding.arrays[store->index].dimensions[depth] - 1))
            return false;
    }
    return true;
}

enum { MAX_ALTERNATIVES = 8 };

/*
 * True if one of the predicates always holds. They are diagrams whose conditions come in the order of their
 * numbers.
 */
static bool one_holds(const nest_node *const *predicates, size_t count, int depth_left)
{
    const nest_node *condition = NULL;
    for (size_t i = 0; i < count; i++) {
        if (nest_is_true(predicates[i]))
            return true;
        if (predicates[i]->operation == NEST_CHOOSE &&
            (!condition || predicates[i]->operands[0]->number < condition->number))
            condition = predicates[i]->operands[0];
    }
    for (size_t side = 1; side <= 2; side++) {
        const nest_node *given[MAX_ALTERNATIVES];
        for (size_t i = 0; i < count; i++) {
            bool asks = predicates[i]->operation == NEST_CHOOSE && predicates[i]->operands[0] == condition;
            given[i] = asks ? predicates[i]->operands[side] : predicates[i];
        }
        if (!condition || !depth_left || !one_holds(given, count, depth_left - 1))
            return false;
    }
    return true;
}

/* The branches of a conditional may each have their own store, to the same element. */
static bool is_covered(const nest_facts *facts, uint32_t array)
{
    const nest_node *predicates[MAX_ALTERNATIVES];
    const nest_node *first = NULL;
    size_t count = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!facts_moves_element_of(facts, *node, array))
            continue;
        first = first ? first : *node;
        if ((*node)->operation != NEST_STORE || (*node)->loop != first->loop || count == MAX_ALTERNATIVES ||
            nest_is_in_header(*node) ||
            memcmp((const void *)(*node)->operands, (const void *)first->operands, sizeof first->operands) !=
                0)
            return false;
        predicates[count++] = (*node)->predicate;
    }
    return first && covers_rows(facts, first) && one_holds(predicates, count, MAX_ALTERNATIVES);
}

void coverage_find(nest_facts *facts)
{
    for (uint32_t array = 0; array < facts->nest->arrays.count; array++)
        facts->arrays[array].is_covered =
            facts->arrays[array].is_written && (facts_is_appended(facts, array) || is_covered(facts, array));
}
