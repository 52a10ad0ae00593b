/* Which instruction made each reference that a method works on. */
#ifndef SITU_BYTECODE_ANALYSIS_PRODUCERS_H
#define SITU_BYTECODE_ANALYSIS_PRODUCERS_H

#include "bytecode/analysis/labels.h"

/* False if memory ran out or the code cannot be followed. */
bool producers_find(labelling *out, const java_method *method, arena *memory);

/*
 * For the word that an instruction takes at that position; the deepest is at 0. False for a parameter, and if
 * the word may come from several instructions.
 */
bool producer_of_operand(const labelling *producers, const java_instruction *instruction, int position,
                         java_instruction *out);

#endif
