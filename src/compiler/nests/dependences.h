/* Whether outer iterations meet in an array's elements. */
#ifndef SITU_COMPILER_NESTS_DEPENDENCES_H
#define SITU_COMPILER_NESTS_DEPENDENCES_H

#include "compiler/nests/sets.h"

/* Sets `only_adds` and `is_summed` of each array, or makes the nest serial. `user_counts` has one for each
 * node. */
void dependences_check_arrays(nest_facts *facts, element_sets *sets, const uint32_t *user_counts);

#endif
