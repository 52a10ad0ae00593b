/* What the regular families of instructions do with their operands. */
#ifndef SITU_BYTECODE_CLASSFILE_OPERANDS_H
#define SITU_BYTECODE_CLASSFILE_OPERANDS_H

#include "bytecode/classfile/class.h"
#include "bytecode/classfile/opcodes.h"

/* The instructions of a family, such as the loads from arrays, come in this order of types. */
static inline java_kind java_family_kind(unsigned position)
{
    return (java_kind) "IJFDLBCS"[position];
}

/* For i2l to i2s. */
static inline java_kind java_converted_from(java_opcode opcode)
{
    return (java_kind) "IIIJJJFFFDDDIII"[opcode - BC_I2L];
}

static inline java_kind java_converted_to(java_opcode opcode)
{
    return (java_kind) "JFDIFDIJDIJFBCS"[opcode - BC_I2L];
}

/* For pop to swap: the words that it gives back, as digits that say how far below the top each was. */
static inline const char *java_shuffled_words(java_opcode opcode)
{
    static const char *const words[] = {"", "", "00", "010", "0210", "1010", "10210", "103210", "01"};
    return words[opcode - BC_POP];
}

#endif
