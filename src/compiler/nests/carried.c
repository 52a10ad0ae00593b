/* Tells from how a variable's next value depends on its last whether stretches of iterations can be combined.
 */
#include <string.h>

#include "compiler/nests/analysis.h"
#include "compiler/nests/ranges.h"

/* What an iteration does to the variable: a kind of update, which it may also skip. */
typedef struct {
    bool is_known, updates, may_keep;
    carry_kind kind;
} update;

typedef struct {
    const analysis *analysis;
    const nest_node *variable;
    source_set bit;
    update *updates; /* for each node */
} classifier;

static const update serial = {true, true, false, CARRY_SERIAL};
static const update keep = {.is_known = true, .may_keep = true};

static bool depends(const classifier *self, const nest_node *node)
{
    return self->analysis->sources[node->number] & self->bit;
}

static update either(update one, update other)
{
    update joined = one.updates ? one : other;
    joined.may_keep = one.may_keep || other.may_keep;
    if (!one.updates || !other.updates || one.kind == other.kind)
        return joined;
    bool both_assign = one.kind >= CARRY_LAST && other.kind >= CARRY_LAST && one.kind != CARRY_SERIAL &&
                       other.kind != CARRY_SERIAL;
    joined.kind = both_assign ? CARRY_LAST : CARRY_SERIAL;
    return joined;
}

static update classify(const classifier *self, const nest_node *node);

static update applied(const classifier *self, carry_kind kind, const nest_node *operand)
{
    update result = either(classify(self, operand), (update){true, true, false, kind});
    result.may_keep = false;
    return result;
}

static carry_kind kind_of_operation(const classifier *self, const nest_node *node)
{
    bool is_exact = !nest_is_floating(node->kind) || self->analysis->facts->binding.may_reorder;
    switch (node->operation) {
    case NEST_SUBTRACT:
    case NEST_ADD:
        return is_exact ? CARRY_SUM : CARRY_SERIAL;
    case NEST_MULTIPLY:
        return is_exact ? CARRY_PRODUCT : CARRY_SERIAL;
    case NEST_AND:
    case NEST_OR:
    case NEST_XOR:
    case NEST_MIN:
    case NEST_MAX:
        return CARRY_AND + (node->operation - NEST_AND);
    default:
        return CARRY_SERIAL;
    }
}

/* `x < y ? x : y` and its kin. With floating point, only the forms that keep the variable at a tie or a NaN.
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
    if (!nest_is_floating(node->kind))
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
            !nest_is_floating(node->kind) &&
            self->analysis->facts->nodes[node->number].range.least > interval_of_kind(node->kind).least &&
            !node_is_in_header(node);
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
    carry_kind kind = kind_of_operation(self, node);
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
    memset(self->updates, 0, self->analysis->facts->nest->nodes.count * sizeof *self->updates);
    update result = classify(self, self->variable->next);
    if (!result.updates)
        return CARRY_LAST;
    if (result.kind == CARRY_LAST && result.may_keep)
        return CARRY_SERIAL;
    return result.kind == CARRY_LAST_IF_SET && !result.may_keep ? CARRY_LAST : result.kind;
}

/* False if variables need each other, since their levels then never settle. */
static bool find_levels(const analysis *self)
{
    const nest_nodes *variables = &self->facts->nest->loop->carried;
    carry_facts *carried = self->facts->carried;
    for (size_t round = 0; round <= variables->count; round++) {
        bool rose = false;
        for (size_t i = 0; i < variables->count; i++) {
            source_set needed = self->sources[variables->items[i]->next->number];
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

static source_set observed_variables(const analysis *self)
{
    const nest *source = self->facts->nest;
    source_set observed = 0;
    for (size_t i = 0; i < source->loop->carried.count; i++)
        observed |= self->sources[source->loop->carried.items[i]->next->number] & ~((source_set)1 << i);
    VECTOR_EACH (node, &source->nodes) {
        if ((*node)->guard && (*node)->loop && self->facts->nodes[(*node)->number].is_needed)
            observed |= self->sources[(*node)->number];
    }
    return observed;
}

bool analyse_carried(analysis *self)
{
    nest_facts *facts = self->facts;
    const nest_nodes *variables = &facts->nest->loop->carried;
    classifier updates = {.analysis = self,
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
            analysis_make_serial(self, nest_is_floating(updates.variable->kind)
                                           ? "a floating-point variable is updated in order"
                                           : "each iteration needs a variable from the one before");
    }
    if (!find_levels(self))
        analysis_make_serial(self, "variables need each other's values from the iteration before");
    source_set observed = observed_variables(self);
    for (size_t i = 0; i < variables->count; i++) {
        if ((observed >> i & 1) && facts->carried[i].level > facts->counting_passes)
            facts->counting_passes = facts->carried[i].level;
    }
    return true;
}
