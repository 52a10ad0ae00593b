/*
 * Iteration ranges may run side by side if no element that one outer iteration writes is used by another.
 * That is plain if all accesses to the array share a subscript that tells the iteration, as `i` does in
 * `a[i][j] = a[i][j - 1]`. Other pairs of a store and an access go to isl (sets.h). Whatever cannot be proved
 * counts as a dependence, and makes the nest serial unless the user has asserted that there is none.
 *
 * Two patterns are allowed although their subscripts say nothing:
 *
 *     if (...) b[k++] = x;    an append (appends.c): ranges that know their first k write apart
 *     counts[x] += y;         a summed array: nothing else uses its elements, so each worker can add to a
 *                             copy that starts at zero, and the copies are added up afterwards
 *
 * Addition is the only such reduction of arrays. Its copies are added up by kernels/dpu, vm/kernels/copies.c
 * and runtime/offload.
 */
#include "compiler/nests/dependences.h"

#include <string.h>

/* The load of `a[x] += y`, if nothing else uses it or the sum. */
static const nest_node *summed_load(const nest_node *store, const uint32_t *user_counts)
{
    const nest_node *sum = store->stored;
    if ((sum->operation != NEST_ADD && sum->operation != NEST_SUBTRACT) || user_counts[sum->number] != 1)
        return NULL;
    for (size_t side = 0; side < (sum->operation == NEST_ADD ? 2U : 1U); side++) {
        const nest_node *load = sum->operands[side];
        if (load->operation == NEST_LOAD && load->index == store->index && load->loop == store->loop &&
            load->predicate == store->predicate && user_counts[load->number] == 1 &&
            memcmp((const void *)load->operands, (const void *)store->operands, sizeof load->operands) == 0)
            return load;
    }
    return NULL;
}

/* Each load must be followed by its own store, with no other access to the array between them. */
static bool only_adds(const nest_facts *facts, uint32_t array, const uint32_t *user_counts)
{
    if (java_kind_is_floating(facts->nest->arrays.items[array].element) && !facts->binding.may_reorder)
        return false;
    const nest_node *pending = NULL;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!facts_moves_element_of(facts, *node, array))
            continue;
        if ((*node)->operation == NEST_LOAD ? pending != NULL
                                            : !pending || summed_load(*node, user_counts) != pending)
            return false;
        pending = pending ? NULL : *node;
    }
    return !pending;
}

static bool is_independent(element_sets *sets, uint32_t array)
{
    enum { MAX_QUESTIONS = 200 };
    const nest_facts *facts = sets->facts;
    size_t questions = 0;
    VECTOR_EACH (store, &facts->nest->nodes) {
        if ((*store)->operation != NEST_STORE || !facts_moves_element_of(facts, *store, array) ||
            facts_is_append(facts, *store))
            continue;
        VECTOR_EACH (other, &facts->nest->nodes) {
            if (facts_moves_element_of(facts, *other, array) &&
                !sets_share_subscript(facts, *store, *other, 0) &&
                (++questions > MAX_QUESTIONS || !sets_never_meet_across_iterations(sets, *store, *other)))
                return false;
        }
    }
    return true;
}

void dependences_check_arrays(nest_facts *facts, element_sets *sets, const uint32_t *user_counts)
{
    for (uint32_t array = 0; array < facts->nest->arrays.count; array++) {
        array_facts *known = &facts->arrays[array];
        const array_binding *binding = &facts->binding.arrays[array];
        known->only_adds = known->is_written && only_adds(facts, array, user_counts);
        if (!known->is_written || binding->is_apart || facts->serial_reason || is_independent(sets, array))
            continue;
        known->is_summed = known->only_adds && !binding->is_one_copy;
        if (!known->is_summed && !facts->binding.is_independent)
            facts_make_serial(facts, "an element that one iteration writes may be used by another");
    }
    for (uint32_t array = 0; array < facts->nest->arrays.count && facts->serial_reason; array++)
        facts->arrays[array].is_summed = false;
}
