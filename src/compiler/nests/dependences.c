/* Whether outer iterations meet in an array's elements, and the two ways in which they may: sums and appends.
 */
#include <string.h>

#include "compiler/nests/analysis.h"
#include "compiler/nests/ranges.h"

static bool moves_element_of(const nest_facts *facts, const nest_node *node, uint32_t array)
{
    return (node->operation == NEST_LOAD || node->operation == NEST_STORE) &&
           facts->nodes[node->number].is_needed && facts_array_of(facts, node) == array;
}

/* Also those that only a stop needs, which are not marked yet. */
static size_t access_count(const nest_facts *facts, uint32_t array)
{
    size_t count = 0;
    VECTOR_EACH (node, &facts->nest->nodes)
        count += nest_is_access(*node) && facts_array_of(facts, *node) == array;
    return count;
}

static bool is_one_more(const nest_node *node, const nest_node *counter)
{
    return node->operation == NEST_ADD && node->operands[0] == counter &&
           node->operands[1]->operation == NEST_CONSTANT && node->operands[1]->bits == 1;
}

/* True if `next` is the counter plus 1 just where the guard holds. Both are diagrams over the same
 * conditions. */
static bool counts_when(const nest_node *next, const nest_node *guard, const nest_node *counter,
                        int depth_left)
{
    if (guard->operation == NEST_CONSTANT)
        return guard->bits ? is_one_more(next, counter) : next == counter;
    return depth_left && next->operation == NEST_CHOOSE && next->operands[0] == guard->operands[0] &&
           counts_when(next->operands[1], guard->operands[1], counter, depth_left - 1) &&
           counts_when(next->operands[2], guard->operands[2], counter, depth_left - 1);
}

void analyse_appends(analysis *self)
{
    enum { MAX_CONDITIONS = 12 };
    nest_facts *facts = self->facts;
    const nest_loop *outer = facts->nest->loop;
    VECTOR_EACH (store, &outer->body) {
        if ((*store)->operation != NEST_STORE || (*store)->operand_count != 1)
            continue;
        const nest_node *subscript = (*store)->operands[0];
        const nest_node *counter = subscript->operation == NEST_ADD ? subscript->operands[0] : subscript;
        if (counter->operation != NEST_CARRIED || facts->nodes[counter->number].range.is_linear ||
            (subscript != counter && !is_one_more(subscript, counter)) ||
            !counts_when(counter->next, (*store)->guard, counter, MAX_CONDITIONS))
            continue;
        node_facts *known = &facts->nodes[(*store)->number];
        wide first = (wide)facts->nodes[counter->operands[0]->number].range.least + (subscript != counter);
        known->appends = access_count(facts, facts_array_of(facts, *store)) == 1;
        known->subscripts[0] = interval_between(counter->kind, first, first + facts->iterations - 1);
    }
}

/* The load of `a[x] += y`, if nothing else uses it or the sum. */
static const nest_node *summed_load(const analysis *self, const nest_node *store)
{
    const nest_node *sum = store->stored;
    if ((sum->operation != NEST_ADD && sum->operation != NEST_SUBTRACT) ||
        self->user_counts[sum->number] != 1)
        return NULL;
    for (size_t side = 0; side < (sum->operation == NEST_ADD ? 2U : 1U); side++) {
        const nest_node *load = sum->operands[side];
        if (load->operation == NEST_LOAD && load->index == store->index && load->loop == store->loop &&
            load->guard == store->guard && self->user_counts[load->number] == 1 &&
            memcmp((const void *)load->operands, (const void *)store->operands, sizeof load->operands) == 0)
            return load;
    }
    return NULL;
}

/* Each load must be followed by its own store, with no other access to the array between them. */
static bool is_summed(const analysis *self, uint32_t array)
{
    const nest_facts *facts = self->facts;
    if (nest_is_floating(facts->nest->arrays.items[array].element) && !facts->binding.may_reorder)
        return false;
    const nest_node *pending = NULL;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!moves_element_of(facts, *node, array))
            continue;
        if ((*node)->operation == NEST_LOAD ? pending != NULL
                                            : !pending || summed_load(self, *node) != pending)
            return false;
        pending = pending ? NULL : *node;
    }
    return !pending;
}

/* The common case, which needs no isl: a subscript that is the same and tells the outer iteration. */
static bool share_own_subscript(const nest_facts *facts, const nest_node *one, const nest_node *other)
{
    for (uint32_t i = 0; i < one->operand_count; i++) {
        const nest_range *mine = &facts->nodes[one->number].subscripts[i];
        const nest_range *theirs = &facts->nodes[other->number].subscripts[i];
        linear_form inner = mine->form;
        inner.coefficients[0] = 0;
        if (mine->is_linear && theirs->is_linear && mine->form.coefficients[0] && form_is_constant(&inner) &&
            memcmp(&mine->form, &theirs->form, sizeof mine->form) == 0)
            return true;
    }
    return false;
}

static bool is_independent(analysis *self, uint32_t array)
{
    enum { MAX_QUESTIONS = 200 };
    const nest_facts *facts = self->facts;
    size_t questions = 0;
    VECTOR_EACH (store, &facts->nest->nodes) {
        if ((*store)->operation != NEST_STORE || !moves_element_of(facts, *store, array) ||
            facts->nodes[(*store)->number].appends)
            continue;
        VECTOR_EACH (other, &facts->nest->nodes) {
            if (moves_element_of(facts, *other, array) && !share_own_subscript(facts, *store, *other) &&
                (++questions > MAX_QUESTIONS ||
                 !sets_never_meet_across_iterations(&self->sets, *store, *other)))
                return false;
        }
    }
    return true;
}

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
        if ((node != store && !nest_is_true(node->guard)) || !nest_is_true(node->loop->again) ||
            node_is_in_header(node) || !loop->is_counted || !form_is_constant(&limit) || limit.constant < 0 ||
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

/* True if one of the guards always holds. They are diagrams whose conditions come in the order of their
 * numbers. */
static bool one_holds(const nest_node *const *guards, size_t count, int depth_left)
{
    const nest_node *condition = NULL;
    for (size_t i = 0; i < count; i++) {
        if (nest_is_true(guards[i]))
            return true;
        if (guards[i]->operation == NEST_CHOOSE &&
            (!condition || guards[i]->operands[0]->number < condition->number))
            condition = guards[i]->operands[0];
    }
    for (size_t side = 1; side <= 2; side++) {
        const nest_node *given[MAX_ALTERNATIVES];
        for (size_t i = 0; i < count; i++) {
            bool asks = guards[i]->operation == NEST_CHOOSE && guards[i]->operands[0] == condition;
            given[i] = asks ? guards[i]->operands[side] : guards[i];
        }
        if (!condition || !depth_left || !one_holds(given, count, depth_left - 1))
            return false;
    }
    return true;
}

/* The branches of a conditional may each have their own store, to the same element. */
static bool is_covered(const nest_facts *facts, uint32_t array)
{
    const nest_node *guards[MAX_ALTERNATIVES];
    const nest_node *first = NULL;
    size_t count = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!moves_element_of(facts, *node, array))
            continue;
        first = first ? first : *node;
        if ((*node)->operation != NEST_STORE || (*node)->loop != first->loop || count == MAX_ALTERNATIVES ||
            node_is_in_header(*node) ||
            memcmp((const void *)(*node)->operands, (const void *)first->operands, sizeof first->operands) !=
                0)
            return false;
        guards[count++] = (*node)->guard;
    }
    return first && (facts->nodes[first->number].appends ||
                     (covers_rows(facts, first) && one_holds(guards, count, MAX_ALTERNATIVES)));
}

void analyse_arrays(analysis *self)
{
    nest_facts *facts = self->facts;
    for (uint32_t array = 0; array < facts->nest->arrays.count; array++) {
        array_facts *known = &facts->arrays[array];
        if (!known->is_written)
            continue;
        known->is_covered = is_covered(facts, array);
        if (facts->serial_reason || is_independent(self, array))
            continue;
        known->is_summed = is_summed(self, array);
        if (!known->is_summed && !facts->binding.is_independent)
            analysis_make_serial(self, "an element that one iteration writes may be used by another");
    }
    for (uint32_t array = 0; array < facts->nest->arrays.count && facts->serial_reason; array++)
        facts->arrays[array].is_summed = false;
}
