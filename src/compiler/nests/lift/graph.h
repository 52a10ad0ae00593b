/* Builds a nest's nodes. After a failure, each function gives some node and the caller goes on harmlessly. */
#ifndef SITU_COMPILER_NESTS_LIFT_GRAPH_H
#define SITU_COMPILER_NESTS_LIFT_GRAPH_H

#include "base/table.h"
#include "compiler/nests/nest.h"

typedef struct {
    nest *nest;
    situ_error failure;
    nest_loop *loop; /* the one being lifted */
    uint32_t offset; /* in the nest's own method */
    table shared;
    size_t steps;
    nest_node spare;
} graph;

static inline bool graph_failed(const graph *self)
{
    return self->failure.status != SITU_OK;
}

/* Keeps the first reason. */
void graph_refuse(graph *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
static inline bool graph_check_memory(graph *self, bool succeeded)
{
    if (!succeeded)
        (void)situ_fail_memory(&self->failure);
    return succeeded;
}

void *graph_allocate(graph *self, size_t count, size_t element_bytes);

/* A new node, in the loop being lifted. */
nest_node *graph_add(graph *self, nest_node node);

/* The one node with that operation, kind, index, bits and operands. */
nest_node *graph_share(graph *self, nest_node node);
nest_node *graph_constant(graph *self, java_kind kind, int64_t bits);
nest_node *graph_compute(graph *self, nest_operation operation, java_kind kind, nest_node *left,
                         nest_node *right);

/*
 * Predicates are ordered binary decision diagrams, so equal ones are the same node: after both arms of an if,
 * the predicate is again what it was before.
 */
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
nest_node *graph_choose(graph *self, alternative one, alternative other);

#endif
