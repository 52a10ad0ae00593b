/* The functions that the JDK holds inside others, such as the key of Comparator.comparing. */
#ifndef SITU_BYTECODE_ANALYSIS_HELD_FUNCTIONS_H
#define SITU_BYTECODE_ANALYSIS_HELD_FUNCTIONS_H

#include "bytecode/analysis/call_graph.h"

typedef void held_function_visitor(void *context, call_targets targets);

/*
 * Visits those that the classes of the member's package give to the JDK in that way. A call of the outer
 * function runs them, though it names another interface and may be anywhere.
 */
void held_functions_visit(call_graph *graph, const java_class *member, held_function_visitor *visitor,
                          void *context);

#endif
