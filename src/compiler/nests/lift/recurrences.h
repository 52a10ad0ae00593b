/* Rewrites values that come from earlier iterations, so that the analyses can see through them. */
#ifndef SITU_COMPILER_NESTS_LIFT_RECURRENCES_H
#define SITU_COMPILER_NESTS_LIFT_RECURRENCES_H

#include "compiler/nests/lift/graph.h"

/* Once the nest is complete: loads of what the iteration before stored become carried variables. */
void lift_recurrences(graph *nodes);

/* A formula for what an inner loop leaves in one of its variables, or NULL. */
nest_node *lift_closed_form(graph *nodes, const nest_node *variable);

#endif
