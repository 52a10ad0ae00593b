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

/* The one node for that input. */
nest_node *graph_input(graph *self, nest_input input);

/* The kind of a node that holds such a value: all that is narrower than an int is an int. */
static inline java_kind graph_node_kind(java_kind kind)
{
    return java_kind_shift(kind) < 2 ? JAVA_INT : kind;
}

#endif
