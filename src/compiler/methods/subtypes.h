/* Tests of an object's class at run time. */
#ifndef SITU_COMPILER_METHODS_SUBTYPES_H
#define SITU_COMPILER_METHODS_SUBTYPES_H

#include "compiler/methods/unit.h"

/* One bit: whether the class with that number is a subtype of the ancestor. */
LLVMValueRef subtype_test(compiler_unit *unit, LLVMValueRef number, java_class *ancestor);

#endif
