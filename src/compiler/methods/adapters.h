/*
 * Functions that only adapt: from the host's order to a method, and from a method to the runtime or the host.
 */
#ifndef SITU_COMPILER_METHODS_ADAPTERS_H
#define SITU_COMPILER_METHODS_ADAPTERS_H

#include "compiler/methods/unit.h"

/* Gives its body to a method that the runtime or the host provides, or that is not supported. */
void translate_foreign(compiler_unit *unit, const unit_function *function);

/* A new vm_entry that calls the function. */
LLVMValueRef translate_entry(compiler_unit *unit, const unit_function *function);

#endif
