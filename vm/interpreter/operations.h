/* The instructions that the interpreter's own loop leaves to others. Each gives the new top of the stack. */
#ifndef SITU_VM_INTERPRETER_OPERATIONS_H
#define SITU_VM_INTERPRETER_OPERATIONS_H

#include "vm/interpreter/frames.h"

/* From VM_OP_IMUL on. */
uint32_t *vm_compute(vm_operation operation, uint32_t *top);

/* From VM_OP_GET_FIELD to VM_OP_HOST_CALL. Sets vm_java.at to the next instruction. */
uint32_t *vm_operate(vm_instruction instruction, uint32_t *top);

static inline uint64_t vm_pair_at(const uint32_t *words)
{
    return vm_pair(words[0], words[1]);
}

/* Stores 0 to 2 words. */
static inline uint32_t *vm_push(uint32_t *top, uint32_t words, uint64_t value)
{
    if (words)
        top[0] = (uint32_t)value;
    if (words == 2)
        top[1] = vm_high(value);
    return top + words;
}

#endif
