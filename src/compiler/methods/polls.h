/* Lets a worker be paused (vm/cpu/loop.h), wherever its code could go on for ever. */
#ifndef SITU_COMPILER_METHODS_POLLS_H
#define SITU_COMPILER_METHODS_POLLS_H

#include "compiler/ir/unit.h"

/* After the optimiser, so that it hinders nothing. It leaves calls of PLACEHOLDER_POLL. */
void pass_add_polls(compiler_unit *unit, LLVMValueRef function);

#endif
