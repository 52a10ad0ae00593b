/* Static fields whose object has no state, and so leads nowhere. */
#ifndef SITU_BYTECODE_ANALYSIS_SENTINELS_H
#define SITU_BYTECODE_ANALYSIS_SENTINELS_H

#include "bytecode/analysis/call_graph.h"

/*
 * True for a final field that its class's initialiser sets to a new object without fields, or to a lambda
 * that captures nothing. The initialiser need not have run.
 */
bool sentinel_is_in(call_graph *graph, const java_field *field);

#endif
