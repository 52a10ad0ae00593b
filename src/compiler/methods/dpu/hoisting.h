/* Moves heap loads that always give the same value out of a DPU's loops over arrays. */
#ifndef SITU_COMPILER_METHODS_DPU_HOISTING_H
#define SITU_COMPILER_METHODS_DPU_HOISTING_H

#include "compiler/ir/unit.h"

/* The function must have no critical edges. */
void pass_hoist_loads(compiler_unit *unit, LLVMValueRef function);

#endif
