/* Which of the outer loop's variables, and whether the nest's own stores, each value depends on. */
#ifndef SITU_COMPILER_NESTS_SOURCES_H
#define SITU_COMPILER_NESTS_SOURCES_H

#include "compiler/nests/sets.h"

/* One bit for each of the outer loop's carried variables that is not linear, and then source_stored. */
typedef uint64_t source_set;

/* The value may come from an element that the nest has stored. */
static const source_set source_stored = (source_set)1 << NEST_MAX_CARRIED;

/* `sources` has a set for each node, by number, and starts as zeros. This leaves out source_stored. */
void sources_find(const nest_facts *facts, source_set *sources);

/* The same for one variable of an inner loop, which gets the lowest bit, within one run of that loop. */
void sources_find_in_loop(const nest_facts *facts, const nest_node *variable, source_set *sources);

/* Adds source_stored, which takes questions to isl. */
void sources_add_stores(element_sets *sets, source_set *sources);

#endif
