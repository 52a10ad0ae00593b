/* Finds the arrays whose old elements a nest never needs. */
#ifndef SITU_COMPILER_NESTS_COVERAGE_H
#define SITU_COMPILER_NESTS_COVERAGE_H

#include "compiler/nests/facts.h"

/* Sets `is_covered` of each array. Appends must have been found. */
void coverage_find(nest_facts *facts);

#endif
