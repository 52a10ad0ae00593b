/* Predicates, which say under which conditions a path is taken, and choices between values under them. */
#ifndef SITU_COMPILER_NESTS_LIFT_PREDICATES_H
#define SITU_COMPILER_NESTS_LIFT_PREDICATES_H

#include "compiler/nests/lift/graph.h"

/* `condition` is a comparison, or a boolean that a loop left. */
nest_node *predicate_of(graph *self, nest_node *condition);
nest_node *predicate_compare(graph *self, nest_operation comparison, nest_node *left, nest_node *right);
nest_node *predicate_not(graph *self, nest_node *predicate);
nest_node *predicate_and(graph *self, nest_node *left, nest_node *right);
nest_node *predicate_or(graph *self, nest_node *left, nest_node *right);

static inline bool predicate_is_false(const nest_node *predicate)
{
    return predicate->operation == NEST_CONSTANT && !predicate->bits;
}

/* A value for when its predicate holds. */
typedef struct {
    nest_node *predicate, *value;
} alternative;

/* The predicates exclude each other. */
nest_node *predicate_choose(graph *self, alternative one, alternative other);

#endif
