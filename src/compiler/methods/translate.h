/* A method's bytecode as the body of an LLVM function. */
#ifndef SITU_COMPILER_METHODS_TRANSLATE_H
#define SITU_COMPILER_METHODS_TRANSLATE_H

#include "compiler/methods/unit.h"

/* It may add more functions to the unit. */
void translate_bytecode(compiler_unit *unit, const unit_function *function);

#endif
