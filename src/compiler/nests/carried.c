/*
 * Finds the kind of reduction (reductions.h) of each variable of the outer loop, by following its next value
 * back to the variable itself. On each path through the choices and inner loops, the variable must be left as
 * it is or be updated in one and the same way, with values that do not depend on it:
 *
 *     if (x > 0) s += x; else s -= y;    a sum
 *     if (x < least) least = x;          a minimum
 *     if (x == key) found = i;           the last that was set, since i is never the least int
 *     s = s * 31 + x;                    a product and a sum: of no kind, so the nest is serial
 *
 * A variable may use others. Its level is then above theirs: in `s += x; most = max(most, s)`, s has level 1
 * and most has level 2. A range can compute `most` only if it starts with the true s, so a counting pass
 * finds that first. There is one such pass for each level whose values something else uses.
 */
#include "compiler/nests/carried.h"

#include <string.h>

#include "compiler/nests/intervals.h"

/* What an iteration does to the variable: a kind of update, which it may also skip. */
typedef struct {
    bool is_known, updates, may_keep;
    carry_kind kind;
} update;

typedef struct {
    const nest_facts *facts;
    const source_set *sources;
    const nest_node *variable;
    source_set bit;
    update *updates; /* for each node */
} classifier;

static const update serial = {true, true, false, CARRY_SERIAL};
static const update keep = {.is_known = true, .may_keep = true};

static bool depends(const classifier *self, const nest_node *node)
{
    return self->sources[node->number] & self->bit;
}

static bool assigns(carry_kind kind)
{
    return kind == CARRY_LAST || kind == CARRY_LAST_IF_SET;
}

static update either(update one, update other)
{
    update joined = one.updates ? one : other;
    joined.may_keep = one.may_keep || other.may_keep;
    if (!one.updates || !other.updates || one.kind == other.kind)
        return joined;
    joined.kind = assigns(one.kind) && assigns(other.kind) ? CARRY_LAST : CARRY_SERIAL;
    return joined;
}

static update classify(const classifier *self, const nest_node *node);

static update applied(const classifier *self, carry_kind kind, const nest_node *operand)
{
    update result = either(classify(self, operand), (update){true, true, false, kind});
    result.may_keep = false;
    return result;
}

/*
 * `x < y ? x : y` and its kin. With floating point, only the forms that keep the variable at a tie or a NaN.
 */
static update classify_extreme(const classifier *self, const nest_node *node)
{
    const nest_node *condition = node->operands[0];
    if (condition->operation != NEST_LESS)
        return serial;
    const nest_node *less = condition->operands[0];
    const nest_node *more = condition->operands[1];
    bool takes_less = node->operands[1] == less && node->operands[2] == more;
    if ((!takes_less && (node->operands[1] != more || node->operands[2] != less)) ||
        depends(self, less) == depends(self, more))
        return serial;
    if (!java_kind_is_floating(node->kind))
        return applied(self, takes_less ? CARRY_MIN : CARRY_MAX, depends(self, less) ? less : more);
    if (depends(self, node->operands[1]))
        return serial;
    return applied(self, takes_less ? CARRY_LESSER : CARRY_GREATER, node->operands[2]);
}

/* An inner loop's variable stands for the outer one while its own next value is looked at. */
static update classify_inner(const classifier *self, const nest_node *carried)
{
    if (depends(self, carried->loop->node))
        return serial;
    update first = classify(self, carried->operands[0]);
    self->updates[carried->number] = first;
    return either(first, classify(self, carried->next));
}

static update classify_anew(const classifier *self, const nest_node *node)
{
    if (node == self->variable)
        return keep;
    if (!depends(self, node)) {
        /* The least value can then mean "not assigned". */
        bool spares_least =
            !java_kind_is_floating(node->kind) &&
            self->facts->nodes[node->number].range.least > interval_of_kind(node->kind).least &&
            !nest_is_in_header(node);
        return (update){true, true, false, spares_least ? CARRY_LAST_IF_SET : CARRY_LAST};
    }
    if (node->operation == NEST_CHOOSE)
        return depends(self, node->operands[0])
                   ? classify_extreme(self, node)
                   : either(classify(self, node->operands[1]), classify(self, node->operands[2]));
    if (node->operation == NEST_RESULT)
        return depends(self, node->operands[0]) ? serial : classify(self, node->operands[1]);
    if (node->operation == NEST_CARRIED)
        return node->loop->depth ? classify_inner(self, node) : serial;
    nest_operation operation = node->operation == NEST_SUBTRACT ? NEST_ADD : node->operation;
    carry_kind kind = carry_of_operation(operation, node->kind, self->facts->binding.may_reorder);
    if (kind == CARRY_SERIAL || depends(self, node->operands[0]) == depends(self, node->operands[1]) ||
        (node->operation == NEST_SUBTRACT && depends(self, node->operands[1])))
        return serial;
    return applied(self, kind, node->operands[depends(self, node->operands[1])]);
}

static update classify(const classifier *self, const nest_node *node)
{
    if (!self->updates[node->number].is_known)
        self->updates[node->number] = classify_anew(self, node);
    return self->updates[node->number];
}

static carry_kind kind_of_variable(classifier *self)
{
    memset(self->updates, 0, self->facts->nest->nodes.count * sizeof *self->updates);
    update result = classify(self, self->variable->next);
    if (!result.updates)
        return CARRY_LAST;
    if (result.kind == CARRY_LAST && result.may_keep)
        return CARRY_SERIAL;
    return result.kind == CARRY_LAST_IF_SET && !result.may_keep ? CARRY_LAST : result.kind;
}

carry_kind carried_inner_kind(const nest_facts *facts, const nest_node *variable, const source_set *sources,
                              arena *memory)
{
    classifier self = {facts, sources, variable, 1, ARENA_NEW(memory, update, facts->nest->nodes.count)};
    return self.updates ? kind_of_variable(&self) : CARRY_SERIAL;
}

/* False if variables need each other, since their levels then never settle. */
static bool find_levels(nest_facts *facts, const source_set *sources)
{
    const nest_nodes *variables = &facts->nest->loop->carried;
    carry_facts *carried = facts->carried;
    for (size_t round = 0; round <= variables->count; round++) {
        bool rose = false;
        for (size_t i = 0; i < variables->count; i++) {
            source_set needed = sources[variables->items[i]->next->number];
            for (size_t k = 0; k < variables->count; k++) {
                if (k != i && (needed >> k & 1) && carried[i].level <= carried[k].level) {
                    carried[i].level = carried[k].level + 1;
                    rose = true;
                }
            }
        }
        if (!rose)
            return true;
    }
    return false;
}

static source_set observed_variables(const nest_facts *facts, const source_set *sources)
{
    const nest *source = facts->nest;
    source_set observed = 0;
    for (size_t i = 0; i < source->loop->carried.count; i++)
        observed |= sources[source->loop->carried.items[i]->next->number] & ~((source_set)1 << i);
    VECTOR_EACH (node, &source->nodes) {
        if ((*node)->predicate && (*node)->loop && facts->nodes[(*node)->number].is_needed)
            observed |= sources[(*node)->number];
    }
    return observed;
}

bool carried_classify(nest_facts *facts, const source_set *sources)
{
    const nest_nodes *variables = &facts->nest->loop->carried;
    classifier updates = {.facts = facts,
                          .sources = sources,
                          .updates = ARENA_NEW(&facts->memory, update, facts->nest->nodes.count)};
    if (!updates.updates)
        return false;
    for (size_t i = 0; i < variables->count; i++) {
        if (facts->nodes[variables->items[i]->number].range.is_linear)
            continue;
        updates.variable = variables->items[i];
        updates.bit = (source_set)1 << i;
        facts->carried[i] = (carry_facts){kind_of_variable(&updates), 1};
        if (facts->carried[i].kind == CARRY_SERIAL)
            facts_make_serial(facts, java_kind_is_floating(updates.variable->kind)
                                         ? "a floating-point variable is updated in order"
                                         : "each iteration needs a variable from the one before");
    }
    if (!find_levels(facts, sources))
        facts_make_serial(facts, "variables need each other's values from the iteration before");
    source_set observed = observed_variables(facts, sources);
    for (size_t i = 0; i < variables->count; i++) {
        if ((observed >> i & 1) && facts->carried[i].level > facts->counting_passes)
            facts->counting_passes = facts->carried[i].level;
    }
    return true;
}
