/* Loop distribution: splits a nest into a part for the devices and a part for the host. */
#ifndef SITU_COMPILER_NESTS_DISTRIBUTION_H
#define SITU_COMPILER_NESTS_DISTRIBUTION_H

#include "compiler/nests/facts.h"

/*
 * Marks, by number, the statements of the groups that belong on the host, because they use more bytes of host
 * arrays than of resident ones. `*splits` tells whether there are statements for both sides.
 */
situ_status distribution_find(const nest_facts *facts, bool *is_for_host, bool *splits, situ_error *error);

/* Takes out of a nest, lifted anew, the statements whose mark is not `kept`. */
void distribution_keep(nest *source, const nest_facts *whole, const bool *marks, bool kept);

#endif
