/* The JVM's frame, with its locals and its operand stack, while one method is translated. */
#ifndef SITU_COMPILER_METHODS_FRAME_H
#define SITU_COMPILER_METHODS_FRAME_H

#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/operands.h"
#include "compiler/methods/unit.h"

/* A long or a double is two operands, and the upper has no value. */
typedef struct {
    LLVMValueRef value;
    java_class *exact; /* its class, if that is known */
    bool non_null;
    const example *likely; /* or NULL */
} stack_operand;

typedef struct frame_variable frame_variable;
typedef struct frame_block frame_block;

typedef struct {
    compiler_unit *unit;
    const unit_function *function;
    java_method *method;
    java_instruction instruction;

    stack_operand *stack;
    uint32_t depth;
    frame_variable *variables;
    const example **likely; /* for each local, from the store that was translated last */
    bool *outlives_throw;   /* for each local: code after a handler may read it */
    bool keeps_receiver;    /* local 0 is `this` throughout */

    frame_block **blocks; /* for each offset */
    uint32_t *pending;    /* offsets of blocks that were jumped to and are not yet translated */
    uint32_t pending_count;

    uint32_t *regions;    /* for each offset: equal numbers mean equal handlers, and 0 means none */
    LLVMValueRef region;  /* the slot that holds the current one */
    LLVMValueRef handler; /* for vm_handler_enter */

    LLVMBasicBlockRef restart; /* where a tail call of the method itself goes */
    bool is_restarted;
} frame;

/* False if memory ran out. */
bool frame_create(compiler_unit *unit, const unit_function *function, frame *out);

/* Fails the unit: the bytecode is not what a verifier would pass. */
void frame_reject(frame *self, const char *reason);

void frame_push(frame *self, LLVMValueRef value);
void frame_push_operand(frame *self, stack_operand item);
LLVMValueRef frame_pop(frame *self, java_kind kind);
stack_operand frame_pop_operand(frame *self, java_kind kind);

/* Pops a reference, and raises NullPointerException if it is null. */
stack_operand frame_pop_object(frame *self);
void frame_check_null(frame *self, stack_operand object);

/* pop, dup, swap and their kin. */
void frame_shuffle(frame *self);

stack_operand frame_load(frame *self, uint32_t local, java_kind kind);
void frame_store(frame *self, uint32_t local, LLVMValueRef value);
void frame_store_parameters(frame *self, LLVMValueRef *values);

/* After a throw, registers hold anything: reads again the locals that were kept for this. */
void frame_reload(frame *self);

/* Saves the operands, and gives the block to branch to for that offset. */
LLVMBasicBlockRef frame_edge(frame *self, uint32_t offset);

/* Stands in a block that waits to be translated, with its operands. False if there is none. */
bool frame_next_block(frame *self, uint32_t *offset);

#endif
