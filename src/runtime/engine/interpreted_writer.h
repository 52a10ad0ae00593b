/* One method on its way into the interpreter's form. The first failure stays, and later steps do nothing. */
#ifndef SITU_RUNTIME_ENGINE_INTERPRETED_WRITER_H
#define SITU_RUNTIME_ENGINE_INTERPRETED_WRITER_H

#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/question.h"
#include "runtime/engine/interpreted_code.h"

typedef struct {
    interpreted_code *code;
    java_world *world;
    java_frame place;     /* of the cells that are written now */
    VECTOR(size_t) jumps; /* the cells whose second word is still an offset in the bytecode */
    situ_status status;
    situ_error *error;
} interpreted_writer;

void interpreted_write(interpreted_writer *self, vm_operation operation, uint32_t small, uint32_t index,
                       uint32_t value);
void interpreted_write_cell(interpreted_writer *self, interpreted_cell cell);
uint32_t interpreted_question(interpreted_writer *self, java_question question);

/* A question that ends the call with this error. */
uint32_t interpreted_failure(interpreted_writer *self, const situ_error *cause);

void interpreted_write_new(interpreted_writer *self, java_class *class);
void interpreted_write_call(interpreted_writer *self, java_method *method, bool dispatched);

/* The instruction at the writer's place. */
void interpreted_write_instruction(interpreted_writer *self, const java_instruction *instruction);

#endif
