/*
 * Writes a static method in a hidden class of its own, whose pool is already resolved. After a failure the
 * functions do nothing, and builder_finish reports it.
 */
#ifndef SITU_BYTECODE_CLASSFILE_BUILDER_H
#define SITU_BYTECODE_CLASSFILE_BUILDER_H

#include "base/vector.h"
#include "bytecode/classfile/opcodes.h"
#include "bytecode/classfile/pool.h"

typedef struct {
    java_class *origin;
    java_method method;
    VECTOR(uint8_t) code;
    VECTOR(pool_entry) pool;
    situ_status status;
    situ_error *error;
} builder;

/* Start a builder only once, and always finish it. */
void builder_start(builder *self, java_class *origin, const char *name, const char *descriptor,
                   situ_error *error);
situ_status builder_finish(builder *self, java_method **out);

/* Keeps the status if it is the first failure. True if all has gone well. */
bool builder_note(builder *self, situ_status status);

void builder_emit(builder *self, java_opcode opcode);
void builder_load(builder *self, java_kind kind, unsigned slot);
void builder_load_parameters(builder *self);
void builder_return(builder *self);
void builder_int(builder *self, int32_t value);
void builder_text(builder *self, const char *text, size_t length);
void builder_class(builder *self, java_opcode opcode, java_class *class);
void builder_field(builder *self, java_opcode opcode, java_field *field);
void builder_call(builder *self, java_opcode opcode, java_method *method);

/* A class of the JDK or of Situ; NULL after a failure. */
java_class *builder_platform_class(builder *self, const char *name);
void builder_call_platform(builder *self, const char *class_name, const char *name, const char *descriptor);

/* A forward jump, to where builder_land is later called with the result. */
size_t builder_jump(builder *self, java_opcode opcode);
void builder_land(builder *self, size_t jump);

#endif
