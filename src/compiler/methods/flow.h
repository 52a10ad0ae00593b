/* Control flow of one method, as a set of marks for each offset of its bytecode. */
#ifndef SITU_COMPILER_METHODS_FLOW_H
#define SITU_COMPILER_METHODS_FLOW_H

#include "bytecode/classfile/bytecode.h"
#include "compiler/methods/unit.h"

enum {
    FLOW_STARTS_BLOCK = 1,
    FLOW_NORMAL = 2,        /* reached with no exception caught */
    FLOW_AFTER_HANDLER = 4, /* reached from a handler */
    FLOW_IN_LOOP = 8,
    FLOW_MUST_THROW = 16,
};

/* NULL if memory ran out. */
const uint8_t *flow_mark(compiler_unit *unit, const java_method *method);

static inline bool flow_is_cold(uint8_t marks)
{
    return !(marks & FLOW_NORMAL) || (marks & FLOW_MUST_THROW);
}

/* True if all that the method does from here is to return the value on top of the stack, or nothing. */
bool flow_only_returns(const java_method *method, uint32_t offset);

#endif
