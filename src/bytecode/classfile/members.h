/* Finds the members of classes, as section 5.4 of the Java Virtual Machine Specification says. */
#ifndef SITU_BYTECODE_CLASSFILE_MEMBERS_H
#define SITU_BYTECODE_CLASSFILE_MEMBERS_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

/* Linking calls it, before any of the others. */
situ_status java_index_members(java_class *class, situ_error *error);

/* Only what the class itself declares. NULL if there is none. */
java_field *java_own_field(const java_class *class, const char *name, const char *descriptor);
java_method *java_own_method(const java_class *class, const char *name, const char *descriptor);

bool java_is_platform_class(const java_class *class, const char *name);

/* True also if they are the same. Knows arrays and interfaces. */
bool java_is_subtype(const java_class *class, const java_class *ancestor);

/* Look in the class, then above it, as the JVM resolves members. NULL if there is none. */
java_field *java_find_field(const java_class *class, const char *name, const char *descriptor);
java_method *java_find_method(const java_class *class, const char *name, const char *descriptor);

/* The target of a dispatched call on an instance of exactly `receiver`. */
situ_status java_select_method(const java_class *receiver, const java_method *method, java_method **out,
                               situ_error *error);

/* The source line of an instruction, or -1. */
int32_t java_method_line(const java_method *method, uint32_t offset);

/* The name of a local at an instruction, or NULL. */
const char *java_local_name(const java_method *method, uint32_t slot, uint32_t offset);

#endif
