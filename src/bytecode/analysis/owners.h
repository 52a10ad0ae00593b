/* Finds the arrays and collections that can be reached in only one way. */
#ifndef SITU_BYTECODE_ANALYSIS_OWNERS_H
#define SITU_BYTECODE_ANALYSIS_OWNERS_H

#include "bytecode/analysis/call_graph.h"
#include "bytecode/analysis/producers.h"

/* The field that the instruction's operand was read from, if only that field refers to it; else NULL. */
const java_field *owner_of_operand(call_graph *graph, const labelling *producers,
                                   const java_instruction *instruction, int position);

/* Whether others may see an array that the method makes, while the method can still write it. */
bool owners_lets_arrays_out(call_graph *graph, const labelling *producers);

#endif
