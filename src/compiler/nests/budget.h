/* Bounds the work that is done ahead of its turn. */
#ifndef SITU_COMPILER_NESTS_BUDGET_H
#define SITU_COMPILER_NESTS_BUDGET_H

#include "compiler/nests/facts.h"

/* True for an inner loop with no bound, or one far above the size of the data. */
bool budget_may_not_end(const nest_facts *facts, const nest_node *node);

/* For a nest that may stop: may lower `iterations`, and marks the loops that spend the budget. */
void budget_set_limits(nest_facts *facts);

#endif
