/*
 * A predicate is an ordered binary decision diagram. It is true, false, or a choice by one condition between
 * two predicates that ask only about later conditions, in the order of their node numbers. So `a && b` is
 * choose(a, choose(b, true, false), false).
 *
 * Nodes are shared, and a choice between equal nodes is never made. Hence equal functions of the conditions
 * are the same node: after both arms of an if, the predicate is again what it was before, and a path that
 * contradicts itself has the constant false. A diagram can grow exponentially, so a nest that takes too many
 * steps is refused.
 */
#include "compiler/nests/lift/predicates.h"

enum { MAX_STEPS = 200000 };

/* As in `if (x != last) last = x`. Equal floating-point numbers may differ in their bits. */
static bool says_equal(const nest_node *condition, const nest_node *one, const nest_node *other)
{
    return condition->operation == NEST_EQUAL && !java_kind_is_floating(one->kind) &&
           ((condition->operands[0] == one && condition->operands[1] == other) ||
            (condition->operands[0] == other && condition->operands[1] == one));
}

static nest_node *choose(graph *self, nest_node *condition, nest_node *then, nest_node *otherwise)
{
    if (then == otherwise || says_equal(condition, then, otherwise))
        return otherwise;
    return graph_share(self, (nest_node){NEST_CHOOSE, then->kind, .operand_count = 3,
                                         .operands = {condition, then, otherwise}});
}

static nest_node *truth(graph *self, bool value)
{
    return graph_constant(self, JAVA_BOOLEAN, value);
}

/* Counts the work, which can grow exponentially with the number of conditions. */
static bool may_go_on(graph *self)
{
    if (++self->steps > MAX_STEPS)
        graph_refuse(self, "its conditions are too tangled");
    return !graph_failed(self);
}

static nest_node *first_condition(const nest_node *one, const nest_node *other)
{
    if (one->operation != NEST_CHOOSE)
        return other->operands[0];
    if (other->operation != NEST_CHOOSE || one->operands[0]->number < other->operands[0]->number)
        return one->operands[0];
    return other->operands[0];
}

static nest_node *given(nest_node *node, const nest_node *condition, bool holds)
{
    return node->operation == NEST_CHOOSE && node->operands[0] == condition ? node->operands[holds ? 1 : 2]
                                                                            : node;
}

nest_node *predicate_of(graph *self, nest_node *condition)
{
    return choose(self, condition, truth(self, true), truth(self, false));
}

nest_node *predicate_not(graph *self, nest_node *predicate)
{
    if (predicate->operation != NEST_CHOOSE || !may_go_on(self))
        return truth(self, !predicate->bits);
    nest_node *then = predicate_not(self, predicate->operands[1]);
    return choose(self, predicate->operands[0], then, predicate_not(self, predicate->operands[2]));
}

/* And, or with `decisive` true, or. */
static nest_node *connect(graph *self, bool decisive, nest_node *left, nest_node *right)
{
    if (left->operation == NEST_CONSTANT)
        return left->bits == decisive ? left : right;
    if (right->operation == NEST_CONSTANT)
        return right->bits == decisive ? right : left;
    if (left == right || !may_go_on(self))
        return left;
    nest_node *condition = first_condition(left, right);
    nest_node *then = connect(self, decisive, given(left, condition, true), given(right, condition, true));
    return choose(self, condition, then,
                  connect(self, decisive, given(left, condition, false), given(right, condition, false)));
}

nest_node *predicate_and(graph *self, nest_node *left, nest_node *right)
{
    return connect(self, false, left, right);
}

nest_node *predicate_or(graph *self, nest_node *left, nest_node *right)
{
    return connect(self, true, left, right);
}

static bool chooses_constants(const nest_node *node, int depth)
{
    return node->operation == NEST_CONSTANT ||
           (node->operation == NEST_CHOOSE && depth && chooses_constants(node->operands[1], depth - 1) &&
            chooses_constants(node->operands[2], depth - 1));
}

/* A boolean that a helper returned is a choice between constants: testing it gives back its conditions. */
nest_node *predicate_compare(graph *self, nest_operation comparison, nest_node *left, nest_node *right)
{
    enum { MAX_DEPTH = 6 };
    if (java_kind_is_floating(left->kind) || right->operation != NEST_CONSTANT ||
        !chooses_constants(left, MAX_DEPTH))
        return predicate_of(self, graph_compute(self, comparison, JAVA_BOOLEAN, left, right));
    if (left->operation == NEST_CONSTANT)
        return truth(self,
                     comparison == NEST_EQUAL ? left == right : (int64_t)left->bits < (int64_t)right->bits);
    nest_node *holds = predicate_of(self, left->operands[0]);
    nest_node *then =
        predicate_and(self, holds, predicate_compare(self, comparison, left->operands[1], right));
    nest_node *otherwise = predicate_compare(self, comparison, left->operands[2], right);
    return predicate_or(self, then, predicate_and(self, predicate_not(self, holds), otherwise));
}

static alternative alternative_given(alternative choice, const nest_node *condition, bool holds)
{
    return (alternative){given(choice.predicate, condition, holds), given(choice.value, condition, holds)};
}

/* NULL where neither predicate holds, so that any value will do. */
static nest_node *choose_if_any(graph *self, alternative one, alternative other)
{
    if (predicate_is_false(one.predicate))
        return predicate_is_false(other.predicate) ? NULL : other.value;
    if (predicate_is_false(other.predicate) || nest_is_true(one.predicate) || one.value == other.value ||
        !may_go_on(self))
        return one.value;
    nest_node *condition = first_condition(one.predicate, other.predicate);
    nest_node *then = choose_if_any(self, alternative_given(one, condition, true),
                                    alternative_given(other, condition, true));
    nest_node *otherwise = choose_if_any(self, alternative_given(one, condition, false),
                                         alternative_given(other, condition, false));
    if (then && otherwise)
        return choose(self, condition, then, otherwise);
    return then ? then : otherwise;
}

nest_node *predicate_choose(graph *self, alternative one, alternative other)
{
    nest_node *value = choose_if_any(self, one, other);
    return value ? value : one.value;
}
