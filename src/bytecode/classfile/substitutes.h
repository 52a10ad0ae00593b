/* What a device runs for a method: its own bytecode, or what the table in jdk.c puts in its place. */
#ifndef SITU_BYTECODE_CLASSFILE_SUBSTITUTES_H
#define SITU_BYTECODE_CLASSFILE_SUBSTITUTES_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

situ_status java_method_body(java_method *method, java_body *out, situ_error *error);

/* An engine says that devices are about to get code for the method. False if memory ran out. */
bool java_method_give(java_method *method);

/* True, with the device's value, for a constant in which the JDK keeps the offset of a field. */
bool java_offset_constant(const java_field *constant, uint64_t *bits);

#endif
