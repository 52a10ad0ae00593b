/* The flow graph of one method, as a set of marks for each offset of its bytecode. */
#ifndef SITU_BYTECODE_ANALYSIS_FLOW_H
#define SITU_BYTECODE_ANALYSIS_FLOW_H

#include "base/arena.h"
#include "bytecode/classfile/bytecode.h"

enum {
    FLOW_STARTS_BLOCK = 1,
    FLOW_NORMAL = 2,        /* reached with no exception caught */
    FLOW_AFTER_HANDLER = 4, /* reached from a handler */
    FLOW_IN_LOOP = 8,
    FLOW_MUST_THROW = 16,
};

/* NULL if memory ran out. */
const uint8_t *flow_mark(const java_method *method, arena *memory);

static inline bool flow_is_cold(uint8_t marks)
{
    return !(marks & FLOW_NORMAL) || (marks & FLOW_MUST_THROW);
}

/*
 * The first instruction from the offset on that does more than carry along the value of that kind on top of
 * the stack. It is a nop if the way there is too long.
 */
java_instruction flow_next_use(const java_method *method, uint32_t offset, java_kind kind);

/* True if all that the method does from here is to return the value on top of the stack, or nothing. */
bool flow_only_returns(const java_method *method, uint32_t offset);

#endif
