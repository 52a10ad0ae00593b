#include "compiler/kernels/cpu/predicates.h"

#include "compiler/kernels/operations.h"
#include "compiler/nests/sets.h"

/* Whatever the predicate is. The device then has the element, since the rows are found without predicates. */
static bool is_always_inside(const nest_facts *facts, const nest_node *access)
{
    for (uint32_t i = 0; i < access->operand_count; i++) {
        const nest_range *subscript = &facts->nodes[access->number].subscripts[i];
        if (!subscript->is_linear || subscript->least < 0 ||
            subscript->most >= facts->binding.arrays[access->index].dimensions[i])
            return false;
    }
    return kernel_ranges_hold(access);
}

/* Writing an old value back must not undo another thread's store. */
static bool has_one_user(const nest_facts *facts, const nest_node *access)
{
    uint32_t array = facts_array_of(facts, access);
    if (facts->serial_reason || facts->arrays[array].is_summed)
        return true;
    VECTOR_EACH (other, &facts->nest->nodes) {
        if (facts_moves_element_of(facts, *other, array) && !sets_share_subscript(facts, access, *other, 0))
            return false;
    }
    return true;
}

/* A resident array may be a file, whose pages should be neither read nor written without need. */
bool predicate_needs_no_branch(const kernel_request *request, const nest_node *access)
{
    const nest_facts *facts = request->facts;
    return !facts->nest->arrays.items[access->index].is_resident && facts_moves_element(facts, access) &&
           facts->arrays[facts_array_of(facts, access)].is_written && is_always_inside(facts, access) &&
           has_one_user(facts, access);
}
