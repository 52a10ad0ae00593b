/* Descriptors, which spell types: `[I` is an array of ints, `(JLjava/lang/String;)V` a method's type. */
#ifndef SITU_BYTECODE_CLASSFILE_DESCRIPTOR_H
#define SITU_BYTECODE_CLASSFILE_DESCRIPTOR_H

#include "base/arena.h"
#include "base/error.h"
#include "bytecode/classfile/class.h"

enum { JAVA_MAX_DIMENSIONS = 255, JAVA_MAX_PARAMETER_WORDS = 255 };

java_kind java_descriptor_kind(const char *type);

/* Past one field type; NULL if it is malformed. */
const char *java_descriptor_skip(const char *type);

/* The stack words of a method's parameters, without its receiver; negative if the descriptor is malformed. */
int java_descriptor_parameter_words(const char *descriptor);

/* For a method's descriptor whose parameters are well formed. */
const char *java_descriptor_result(const char *descriptor);

/* Sets the method's parameters and result from its descriptor. */
situ_status java_describe_method(java_method *method, arena *memory, situ_error *error);

#endif
