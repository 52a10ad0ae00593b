/* Finds the linear forms and the ranges of a nest's integers, and counts its loops. */
#ifndef SITU_COMPILER_NESTS_VALUE_RANGES_H
#define SITU_COMPILER_NESTS_VALUE_RANGES_H

#include "compiler/nests/facts.h"

/*
 * Fills in `range`, `subscripts`, `is_counted`, `limit`, `most_iterations` and `runs` of each node, whose
 * subscripts must have room. With no iteration range it takes the whole loop. Gives the outer iterations, or
 * -1 if they cannot be counted.
 */
int64_t ranges_find(const nest *source, const nest_binding *binding, const index_span *iteration_range,
                    node_facts *nodes);

/* In the arena; NULL if memory ran out. */
node_facts *ranges_allocate(const nest *source, arena *memory);

#endif
