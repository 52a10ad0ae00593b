/* Tells how the outer loop's variables can be put together from iteration ranges that ran side by side. */
#ifndef SITU_COMPILER_NESTS_CARRIED_H
#define SITU_COMPILER_NESTS_CARRIED_H

#include "compiler/nests/sources.h"

/* Sets `carried` and `counting_passes`, or makes the nest serial. False if memory ran out. */
bool carried_classify(nest_facts *facts, const source_set *sources);

/* Of an inner loop's variable, with the sources of sources_find_in_loop. CARRY_SERIAL if memory ran out. */
carry_kind carried_inner_kind(const nest_facts *facts, const nest_node *variable, const source_set *sources,
                              arena *memory);

#endif
