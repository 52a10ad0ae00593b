/*
 * Runs the analyses of a nest in order, each on the facts of those before it, and decides whether the nest
 * can be stopped and shared out safely. A nest whose iteration ranges cannot run side by side is serial: one
 * worker runs it in order.
 *
 * Two kinds of nest need a pass that leaves out stores, before the real one. One that may stop and writes a
 * resident array is tried first, to find where it stops, since such stores cannot be taken back. A filter
 * like `if (a[i] > 0) b[k++] = a[i]` is counted first, since each range must know the k that it starts with.
 *
 * Such a pass is wrong about any load that would have seen one of the stores. So what the pass is run for
 * must not depend on such a load (sources.h). If a stop does, the nest is refused; if a counted variable
 * does, the nest is serial.
 */
#include "compiler/nests/analysis.h"

#include "compiler/nests/appends.h"
#include "compiler/nests/budget.h"
#include "compiler/nests/carried.h"
#include "compiler/nests/coverage.h"
#include "compiler/nests/dependences.h"
#include "compiler/nests/rows.h"
#include "compiler/nests/sources.h"
#include "compiler/nests/value_ranges.h"

typedef struct {
    nest_facts *facts;
    element_sets sets;
    source_set *sources; /* for each node: what its value depends on */
    uint32_t *user_counts;
} analysis;

void facts_destroy(nest_facts *facts)
{
    if (facts)
        arena_release(&facts->memory);
    free(facts);
}

static bool is_inside(const nest_facts *facts, const nest_node *access)
{
    for (uint32_t i = 0; i < access->operand_count; i++) {
        const nest_range *subscript = &facts->nodes[access->number].subscripts[i];
        if (subscript->least < 0 || subscript->most >= facts->binding.arrays[access->index].dimensions[i])
            return false;
    }
    return true;
}

/* In a header, the ranges that are kept hold only for the iterations that pass the test. */
static bool never_stops(const nest_facts *facts, const nest_node *stop)
{
    for (const nest_node *node = stop; node->loop; node = node->loop->node) {
        if (nest_is_in_header(node))
            return false;
    }
    return !facts->nodes[stop->predicate->number].range.most;
}

static bool stops(const nest_facts *facts, const nest_node *node)
{
    return node->operation == NEST_STOP ? !never_stops(facts, node) : facts->nodes[node->number].needs_check;
}

static void find_checks(analysis *self)
{
    nest_facts *facts = self->facts;
    VECTOR_EACH (node, &facts->nest->nodes) {
        facts->nodes[(*node)->number].needs_check = nest_is_access(*node) && !(*node)->is_in_bounds &&
                                                    !is_inside(facts, *node) &&
                                                    !sets_stay_in_bounds(&self->sets, *node);
        facts->may_stop |= stops(facts, *node);
    }
}

static bool find_needed(analysis *self, bool with_checks)
{
    nest_facts *facts = self->facts;
    const nest *source = facts->nest;
    bool *is_needed = ARENA_NEW(&facts->memory, bool, source->nodes.count);
    if (!is_needed)
        return false;
    VECTOR_EACH (node, &source->nodes)
        is_needed[(*node)->number] = (*node)->operation == NEST_STORE || (with_checks && stops(facts, *node));
    VECTOR_EACH (node, &source->loop->carried)
        is_needed[(*node)->number] = true;
    nest_mark_uses(source, is_needed);
    for (size_t number = 0; number < source->nodes.count; number++)
        facts->nodes[number].is_needed = is_needed[number];
    return true;
}

static void count_uses(analysis *self)
{
    nest_facts *facts = self->facts;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!facts->nodes[(*node)->number].is_needed)
            continue;
        const nest_node *uses[NEST_MAX_USES];
        for (size_t i = nest_uses(*node, uses); i-- > 0;)
            self->user_counts[uses[i]->number]++;
        if ((*node)->operation == NEST_LOAD)
            facts->arrays[facts_array_of(facts, *node)].is_read = true;
        if ((*node)->operation == NEST_STORE)
            facts->arrays[facts_array_of(facts, *node)].is_written = true;
    }
}

/* What an access's subscripts and predicate depend on, or a stop's predicate. */
static source_set sources_of_check(const analysis *self, const nest_node *node)
{
    source_set sources = self->sources[node->predicate->number];
    for (uint32_t i = 0; i < node->operand_count; i++)
        sources |= self->sources[node->operands[i]->number];
    return node->loop->depth ? sources | self->sources[node->loop->node->number] : sources;
}

static bool variables_see_stores(const analysis *self)
{
    VECTOR_EACH (variable, &self->facts->nest->loop->carried) {
        if (self->sources[(*variable)->next->number] & source_stored)
            return true;
    }
    return false;
}

static bool stops_see_stores(const analysis *self)
{
    VECTOR_EACH (node, &self->facts->nest->nodes) {
        source_set sources = stops(self->facts, *node) ? sources_of_check(self, *node) : 0;
        if (budget_may_not_end(self->facts, *node))
            sources |= self->sources[(*node)->number];
        if ((sources & source_stored) || (sources && variables_see_stores(self)))
            return true;
    }
    return false;
}

static bool writes_resident_array(const nest_facts *facts)
{
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (facts->arrays[i].is_written && facts->nest->arrays.items[i].is_resident)
            return true;
    }
    return false;
}

/* Work that begins with a wrong value must still end and stay inside its arrays. */
static void check_counting(analysis *self)
{
    nest_facts *facts = self->facts;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (budget_may_not_end(self->facts, *node) && facts->nodes[(*node)->number].is_needed &&
            (self->sources[(*node)->number] & ~source_stored))
            facts_make_serial(facts, "an inner loop might not end if it ran ahead of its turn");
        if (facts->counting_passes && (*node)->operation != NEST_STORE && stops(facts, *node))
            facts_make_serial(facts, "it carries a running value and may also stop early");
    }
    if (facts->counting_passes && variables_see_stores(self))
        facts_make_serial(facts, "a running value depends on what the loop stores");
}

static situ_status analyse(analysis *self, situ_error *error)
{
    nest_facts *facts = self->facts;
    facts->iterations = ranges_find(facts->nest, &facts->binding, NULL, facts->nodes);
    if (facts->iterations < 0)
        return situ_fail(error, SITU_UNSUPPORTED,
                         "its outer loop is not counted by an int or a long, or the counter may overflow");
    if (!find_needed(self, false))
        return situ_fail_memory(error);
    appends_find(facts);
    find_checks(self);
    if (!find_needed(self, true))
        return situ_fail_memory(error);
    count_uses(self);
    sources_find(facts, self->sources);
    if (!carried_classify(facts, self->sources))
        return situ_fail_memory(error);
    bool is_tried_first = facts->may_stop && writes_resident_array(facts);
    if (is_tried_first || facts->counting_passes)
        sources_add_stores(&self->sets, self->sources);
    if (is_tried_first && stops_see_stores(self))
        return situ_fail(error, SITU_UNSUPPORTED, "whether it stops early depends on what it stores");
    check_counting(self);
    if (facts->counting_passes && facts->binding.has_one_worker)
        facts_make_serial(facts, "one thread gains nothing by counting first");
    coverage_find(facts);
    dependences_check_arrays(facts, &self->sets, self->user_counts);
    budget_set_limits(facts);
    rows_find_curved(facts);
    if (facts->serial_reason)
        facts->counting_passes = 0;
    return SITU_OK;
}

static const array_binding *copy_arrays(arena *memory, const array_binding *arrays, size_t count)
{
    array_binding *copies = arena_copy(memory, arrays, count * sizeof *arrays);
    for (size_t i = 0; copies && i < count; i++) {
        if (!arrays[i].ascending)
            continue;
        copies[i].ascending =
            arena_copy(memory, arrays[i].ascending, (size_t)arrays[i].dimensions[0] * sizeof(int32_t));
        if (!copies[i].ascending)
            return NULL;
    }
    return copies;
}

static bool allocate(analysis *self, const nest_binding *binding)
{
    nest_facts *facts = self->facts;
    const nest *source = facts->nest;
    arena *memory = &facts->memory;
    facts->binding = *binding;
    facts->binding.inputs =
        arena_copy(memory, binding->inputs, source->inputs.count * sizeof *binding->inputs);
    facts->binding.arrays = copy_arrays(memory, binding->arrays, source->arrays.count);
    facts->nodes = ranges_allocate(source, memory);
    facts->scratch = ranges_allocate(source, memory);
    facts->carried = ARENA_NEW(memory, carry_facts, source->loop->carried.count + 1);
    facts->arrays = ARENA_NEW(memory, array_facts, source->arrays.count);
    self->sources = ARENA_NEW(memory, source_set, source->nodes.count);
    self->user_counts = ARENA_NEW(memory, uint32_t, source->nodes.count);
    return facts->binding.inputs && facts->binding.arrays && facts->nodes && facts->scratch &&
           facts->carried && facts->arrays && self->sources && self->user_counts;
}

situ_status facts_find(const nest *source, const nest_binding *binding, nest_facts **out, situ_error *error)
{
    nest_facts *facts = calloc(1, sizeof *facts);
    if (!facts)
        return situ_fail_memory(error);
    facts->nest = source;
    analysis self = {.facts = facts, .sets = {.facts = facts}};
    situ_status status = allocate(&self, binding) ? analyse(&self, error) : situ_fail_memory(error);
    sets_release(&self.sets);
    if (status == SITU_OK)
        *out = facts;
    else
        facts_destroy(facts);
    return status;
}
