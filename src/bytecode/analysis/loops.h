/* The loops in a method's bytecode. Each starts at the target of a backward jump. */
#ifndef SITU_BYTECODE_ANALYSIS_LOOPS_H
#define SITU_BYTECODE_ANALYSIS_LOOPS_H

#include "base/arena.h"
#include "bytecode/classfile/bytecode.h"

typedef struct {
    uint32_t start, end; /* the end follows the last jump to the start */
} bytecode_loop;

/* In order of their starts. False if memory ran out. */
bool loops_find(const java_method *method, arena *memory, bytecode_loop **out, size_t *count);

/*
 * For each offset from the start: whether it leads back there. The rest of the range only leaves. NULL if
 * memory ran out.
 */
const bool *loops_members(const java_method *method, bytecode_loop loop, arena *memory);

#endif
