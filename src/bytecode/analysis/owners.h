/* Finds the arrays and collections that can be reached in only one way. */
#ifndef SITU_BYTECODE_ANALYSIS_OWNERS_H
#define SITU_BYTECODE_ANALYSIS_OWNERS_H

#include "bytecode/analysis/call_graph.h"
#include "bytecode/analysis/producers.h"

/* The field that the instruction's operand was read from, if only that field refers to it; else NULL. */
const java_field *owner_of_operand(call_graph *graph, const labelling *producers,
                                   const java_instruction *instruction, int position);

/*
 * Follows the arrays that the method makes. A word has LABEL_MIXED where others may have seen its array.
 * False if that cannot be told.
 */
bool owners_follow_new_arrays(call_graph *graph, const labelling *producers, labelling *out, arena *memory);

#endif
