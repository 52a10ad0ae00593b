/*
 * A node starts in the phase of its place in the program, and moves to a later one if it uses something of
 * that. What a cell loop carries from cell to cell, such as a total or a filter's count, belongs to the phase
 * in which that loop ends. A sweep cannot move, so it must not use such a value. The one exception is a
 * reduction that runs through it, as in `for (c) for (d) if (t[d][c] > 30) hot++`: each cell then counts from
 * 0, and adds its count afterwards.
 *
 * Phases change the order of accesses that belong to different cells. So two accesses of which one is a store
 * must never meet in different cells, unless they keep their order: within an even phase, or within one
 * iteration of a sweep. Integer additions in one sweep may come in any order.
 */
#include "compiler/nests/phases/phasing.h"

#include <string.h>

#include "compiler/nests/budget.h"
#include "compiler/nests/carried.h"

/* Counters of the phases are ints, with room to add two. */
enum { MOST_ITERATIONS = 1 << 30 };

static node_phase *known(const nest_phasing *self, const nest_node *node)
{
    return &self->nodes[node->number];
}

static const node_facts *facts_of(const nest_phasing *self, const nest_node *node)
{
    return &self->facts->nodes[node->number];
}

/* The loop that moves the access over the most rows; NULL if that is the outer one. */
static const nest_loop *loop_along_rows(const nest_phasing *self, const nest_node *access)
{
    const nest_range *row = facts_of(self, access)->subscripts;
    const nest_loop *best = NULL;
    wide most = 0;
    for (const nest_loop *loop = access->loop; row->is_linear && loop; loop = loop->outer) {
        wide rows = (wide)llabs(row->form.coefficients[loop->depth]) *
                    (facts_of(self, loop->node)->most_iterations - 1);
        if (rows > most) {
            most = rows;
            best = loop;
        }
    }
    return best && best->depth ? best : NULL;
}

/* Of sweeps inside one another, the outermost counts. */
static bool find_sweeps(nest_phasing *self, const bool *is_followed, bool *is_sweep)
{
    const nest *source = self->facts->nest;
    VECTOR_EACH (node, &source->nodes) {
        if (!facts_moves_element(self->facts, *node) || !is_followed[facts_array_of(self->facts, *node)])
            continue;
        const nest_loop *loop = loop_along_rows(self, *node);
        if (loop)
            is_sweep[loop->node->number] = true;
    }
    VECTOR_EACH (node, &source->nodes) {
        bool counts = is_sweep[(*node)->number];
        for (const nest_loop *loop = (*node)->loop; counts && loop; loop = loop->outer)
            counts = !is_sweep[loop->node->number];
        if (!counts)
            continue;
        if (self->sweep_count == PHASING_MAX_SWEEPS)
            return false;
        self->sweeps[self->sweep_count++] = (*node)->inner;
        for (const nest_loop *loop = (*node)->loop; loop; loop = loop->outer)
            known(self, loop->node)->is_cell_loop = true;
    }
    return self->sweep_count;
}

static bool is_quick(const nest_node *node)
{
    switch (node->operation) {
    case NEST_DIVIDE:
    case NEST_REMAINDER:
        return !java_kind_is_floating(node->kind);
    case NEST_CONVERT:
    case NEST_CHOOSE:
        return true;
    default:
        return node->operation <= NEST_ABS ||
               (node->operation >= NEST_EQUAL && node->operation <= NEST_LESS_OR_EQUAL);
    }
}

static bool is_cheap(const nest_phasing *self, const nest_node *node)
{
    if (!node->loop)
        return !node->inner;
    bool is_counter = node->operation == NEST_CARRIED && facts_of(self, node)->range.is_linear;
    bool cheap = known(self, node->loop->node)->is_cell_loop && (is_counter || is_quick(node));
    for (uint32_t i = 0; cheap && i < node->operand_count; i++)
        cheap = known(self, node->operands[i])->is_cheap;
    return cheap;
}

static uint32_t first_phase(const nest_phasing *self, const nest_node *node)
{
    if (known(self, node)->is_cheap || known(self, node)->is_cell_loop)
        return 0;
    const nest_node *place = node->operation == NEST_CARRIED ? node->loop->node : node;
    uint32_t phase = 0;
    for (uint32_t i = 0; i < self->sweep_count; i++) {
        if (node == self->sweeps[i]->node || nest_is_inside(node, self->sweeps[i]))
            return 2 * i + 1;
        phase += self->sweeps[i]->node->number < place->number ? 2 : 0;
    }
    return phase;
}

/* Moves a node that is in no sweep to the first even phase that is not before the other's. */
static bool put_after(const nest_phasing *self, const nest_node *node, const nest_node *other)
{
    uint32_t phase = known(self, other)->phase + known(self, other)->phase % 2;
    if (known(self, node)->phase >= phase)
        return false;
    known(self, node)->phase = phase;
    return true;
}

/* A loop with no sweep in it runs in one phase. */
static bool delay(const nest_phasing *self, const nest_node *node)
{
    const nest_node *uses[NEST_MAX_USES];
    bool has_moved = false;
    for (size_t i = nest_uses(node, uses); i-- > 0;)
        has_moved |= put_after(self, node, uses[i]);
    if (node->operation == NEST_RESULT && node->operands[1]->operation == NEST_CARRIED)
        has_moved |= put_after(self, node, node->operands[1]->operands[0]);
    if (node->loop && !known(self, node->loop->node)->is_cell_loop)
        has_moved |= put_after(self, node->loop->node, node);
    return has_moved;
}

static void assign_phases(const nest_phasing *self)
{
    const nest_nodes *nodes = &self->facts->nest->nodes;
    VECTOR_EACH (node, nodes) {
        known(self, *node)->is_cheap = is_cheap(self, *node);
        known(self, *node)->phase = first_phase(self, *node);
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        VECTOR_EACH (node, nodes) {
            const node_phase *own = known(self, *node);
            if (facts_of(self, *node)->is_needed && !own->is_cheap && own->phase % 2 == 0)
                has_moved |= delay(self, *node);
        }
    }
}

static bool can_be_rebuilt(const nest_phasing *self, const nest_loop *loop)
{
    const node_phase *own = known(self, loop->node);
    int64_t iterations = facts_of(self, loop->node)->most_iterations;
    if (!own->is_cell_loop && loop != phasing_sweep(self, own->phase))
        return loop->depth + 1 < NEST_MAX_DEPTH;
    for (size_t i = 0; i < loop->header_count; i++) {
        const nest_node *node = loop->body.items[i];
        if (own->is_cell_loop ? !known(self, node)->is_cheap : node->predicate != NULL)
            return false;
    }
    return iterations > 0 && iterations < MOST_ITERATIONS &&
           (!own->is_cell_loop ||
            (loop->depth < NEST_MAX_RANK && nest_is_true(loop->again) && known(self, loop->test)->is_cheap));
}

bool phasing_is_uniform(const nest_facts *facts, const nest_loop *sweep)
{
    const node_facts *loop = &facts->nodes[sweep->node->number];
    linear_form limit = loop->limit;
    limit.coefficients[sweep->depth] = 0;
    return loop->is_counted && form_is_constant(&limit) && nest_is_true(sweep->again) &&
           nest_is_true(sweep->node->predicate);
}

/* True if anything but the variable's own next value and result depends on it. */
static bool is_observed(const nest_phasing *self, const nest_node *variable, const source_set *sources)
{
    const nest_loop *sweep = variable->loop;
    VECTOR_EACH (each, &self->facts->nest->nodes) {
        const nest_node *node = *each;
        bool is_result = node->operation == NEST_RESULT && node->operands[0] == sweep->node;
        const nest_node *value = is_result ? node->operands[1] : node;
        bool is_seen =
            is_result || node->predicate || (node->operation == NEST_CARRIED && node->loop == sweep);
        if (is_seen && value != variable && facts_of(self, node)->is_needed && sources[value->number])
            return true;
    }
    return sources[sweep->test->number] || sources[sweep->again->number];
}

static bool reduces(const nest_phasing *self, const nest_node *variable, arena *memory)
{
    source_set *sources = ARENA_NEW(memory, source_set, self->facts->nest->nodes.count);
    if (!sources)
        return false;
    sources_find_in_loop(self->facts, variable, sources);
    carry_kind kind = carried_inner_kind(self->facts, variable, sources, memory);
    known(self, variable)->is_reduced = true;
    known(self, variable)->reduction = kind;
    if (kind == CARRY_LAST &&
        (variable->next == variable || !phasing_is_uniform(self->facts, variable->loop)))
        return false;
    return kind != CARRY_SERIAL && !is_observed(self, variable, sources);
}

static bool has_its_uses(const nest_phasing *self, const nest_node *node, arena *memory)
{
    const nest_node *uses[NEST_MAX_USES];
    uint32_t phase = known(self, node)->phase;
    bool is_variable = node->operation == NEST_CARRIED && node->loop == phasing_sweep(self, phase);
    for (size_t i = nest_uses(node, uses); i-- > 0;) {
        if (known(self, uses[i])->phase > phase && (i || !is_variable || !reduces(self, node, memory)))
            return false;
    }
    return true;
}

static uint32_t common_loop_count(const nest_node *one, const nest_node *other)
{
    const nest_loop *loop = one->loop;
    while (!nest_is_inside(other, loop))
        loop = loop->outer;
    return loop->depth + 1;
}

static bool only_adds_in(const nest_phasing *self, uint32_t array, uint32_t phase)
{
    VECTOR_EACH (node, &self->facts->nest->nodes) {
        if (facts_moves_element_of(self->facts, *node, array) && known(self, *node)->phase != phase)
            return false;
    }
    return self->facts->arrays[array].only_adds;
}

static bool keep_order(const nest_phasing *self, element_sets *sets, const nest_node *store,
                       const nest_node *other)
{
    uint32_t phase = known(self, store)->phase;
    const nest_loop *sweep = phasing_sweep(self, phase);
    if (phase != known(self, other)->phase)
        return (phase < known(self, other)->phase) == (store->number < other->number) &&
               sets_never_meet_across_loops(sets, store, other, common_loop_count(store, other));
    return !sweep || sets_share_subscript(self->facts, store, other, sweep->depth) ||
           only_adds_in(self, facts_array_of(self->facts, store), phase) ||
           sets_never_meet_across_loops(sets, store, other, sweep->depth);
}

static bool keeps_dependences(const nest_phasing *self)
{
    enum { MAX_QUESTIONS = 400 };
    const nest_facts *facts = self->facts;
    element_sets sets = {.facts = facts};
    size_t questions = 0;
    bool keeps = true;
    VECTOR_EACH (store, &facts->nest->nodes) {
        if ((*store)->operation != NEST_STORE)
            continue;
        VECTOR_EACH (other, &facts->nest->nodes) {
            if (keeps && facts_moves_element_of(facts, *other, facts_array_of(facts, *store)))
                keeps = ++questions <= MAX_QUESTIONS && keep_order(self, &sets, *store, *other);
        }
    }
    sets_release(&sets);
    return keeps;
}

/* Early phases run for cells that Java may never reach, so they must end. */
static bool is_sound(const nest_phasing *self, arena *memory)
{
    const nest_facts *facts = self->facts;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!facts_of(self, *node)->is_needed && (*node)->inner != facts->nest->loop)
            continue;
        if (((*node)->inner && !can_be_rebuilt(self, (*node)->inner)) ||
            (facts->may_stop && budget_may_not_end(facts, *node)) ||
            (known(self, *node)->phase % 2 && !has_its_uses(self, *node, memory)))
            return false;
    }
    return keeps_dependences(self);
}

bool phasing_find(const nest_facts *facts, const bool *is_followed, arena *memory, nest_phasing *out)
{
    const nest *source = facts->nest;
    *out = (nest_phasing){facts, .nodes = ARENA_NEW(memory, node_phase, source->nodes.count)};
    bool *is_sweep = ARENA_NEW(memory, bool, source->nodes.count);
    if (!out->nodes || !is_sweep || facts->is_shortened || nest_ends_by_stop(source) ||
        source->loop->carried.count >= NEST_MAX_CARRIED || !find_sweeps(out, is_followed, is_sweep))
        return false;
    assign_phases(out);
    return is_sound(out, memory);
}
