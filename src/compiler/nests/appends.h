/* Finds the arrays that a nest fills from a counter, as a filter does. */
#ifndef SITU_COMPILER_NESTS_APPENDS_H
#define SITU_COMPILER_NESTS_APPENDS_H

#include "compiler/nests/facts.h"

/* Sets `append` of each array; and of its stores, `appends` and the range of the subscript. */
void appends_find(nest_facts *facts);

#endif
