/* Finds the instruction that pushed each word of the operand stack. */
#ifndef SITU_BYTECODE_CLASSFILE_ORIGINS_H
#define SITU_BYTECODE_CLASSFILE_ORIGINS_H

#include "bytecode/classfile/internal.h"

enum { ORIGIN_UNKNOWN = UINT16_MAX, ORIGINS_TRACKED_LOCALS = 64 };

/* Before an instruction. */
typedef struct {
    uint64_t written_locals; /* a bit for each that may have been stored to */
    uint32_t depth;
    uint16_t origins[];
} stack_origins;

/*
 * By offset; NULL where it was not reached. Like HotSpot it goes through the code in order and stops at
 * `goal`, so it has not seen what later instructions of a loop store. NULL for code that it cannot follow.
 */
stack_origins **origins_find(const java_method *method, uint32_t goal, arena *memory);

/* The stack words that an instruction takes; negative if its constant is malformed. */
int origins_taken_words(const java_method *method, const java_instruction *instruction);

#endif
