/* Gives the unit's functions their bodies. */
#ifndef SITU_COMPILER_METHODS_TRANSLATE_H
#define SITU_COMPILER_METHODS_TRANSLATE_H

#include "compiler/ir/unit.h"

/* For a method with bytecode. It may add more functions to the unit. */
void translate_bytecode(compiler_unit *unit, const unit_function *function);

/* For one that the runtime or the host provides, or that is not supported. */
void translate_foreign(compiler_unit *unit, const unit_function *function);

/* A new vm_entry that calls the function. */
LLVMValueRef translate_entry(compiler_unit *unit, const unit_function *function);

#endif
