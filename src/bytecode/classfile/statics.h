/* What is known of static fields, and of whether their classes are initialised. */
#ifndef SITU_BYTECODE_CLASSFILE_STATICS_H
#define SITU_BYTECODE_CLASSFILE_STATICS_H

#include "bytecode/classfile/class.h"

/* True if the class itself has a static initialiser that has not run to its end. */
bool java_awaits_initializer(const java_class *class);

/* True if the test holds for a class whose initialiser would run for this one: itself, or an ancestor. */
bool java_any_pending_initializer(const java_class *class, bool (*test)(const java_class *pending));

/* True if using the class now would run a static initialiser on the host, or fail because one did. */
bool java_needs_initialization(java_class *class);

/* Gives true, and the value, for a static final field of primitive type whose class is initialised. */
bool java_static_constant(const java_field *field, uint64_t *bits);

#endif
