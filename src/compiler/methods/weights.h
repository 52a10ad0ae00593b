/* Guesses which way branches go, where a loop chooses whether to make an object. */
#ifndef SITU_COMPILER_METHODS_WEIGHTS_H
#define SITU_COMPILER_METHODS_WEIGHTS_H

#include "compiler/ir/unit.h"

/* After the optimiser, and before the placeholders are expanded. */
void pass_weigh_branches(compiler_unit *unit, LLVMValueRef function);

#endif
