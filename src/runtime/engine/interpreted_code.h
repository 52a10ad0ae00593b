/* The host's copy of the methods that it has put into the interpreter's form (vm/interpreter/code.h). */
#ifndef SITU_RUNTIME_ENGINE_INTERPRETED_CODE_H
#define SITU_RUNTIME_ENGINE_INTERPRETED_CODE_H

#include "base/vector.h"
#include "bytecode/classfile/class.h"
#include "vm/interpreter/code.h"

typedef union {
    vm_method method;
    vm_instruction instruction;
    vm_case switch_case;
    uint64_t bits;
} interpreted_cell;

/* What the bytecode area of a device that ran every method would hold. */
typedef struct {
    VECTOR(interpreted_cell) cells;
    VECTOR(java_frame) places; /* of each cell; with no method where a backtrace shows nothing */
} interpreted_code;

static inline uint32_t interpreted_address(size_t cell)
{
    return (uint32_t)(VM_FIRST_METHOD + cell * sizeof(interpreted_cell));
}

#endif
