/* The rows of each array that an iteration range touches. */
#ifndef SITU_COMPILER_NESTS_ROWS_H
#define SITU_COMPILER_NESTS_ROWS_H

#include "compiler/nests/facts.h"

/* Sets `has_curved_rows`. */
void rows_find_curved(nest_facts *facts);

/* For each array, the rows that those outer iterations may touch, apart from those appended to. */
void facts_rows(const nest_facts *facts, index_span iterations, index_span *rows);

#endif
