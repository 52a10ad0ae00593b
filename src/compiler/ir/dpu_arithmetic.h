/* Products and quotients for a DPU, which multiplies only bytes and cannot divide. */
#ifndef SITU_COMPILER_IR_DPU_ARITHMETIC_H
#define SITU_COMPILER_IR_DPU_ARITHMETIC_H

#include <llvm-c/Core.h>

/*
 * Replaces products, and divisions by constants, with what suits the ranges of their operands. It goes after
 * all of LLVM's passes, which would undo it or could not see through it; "loop-reduce" is best run before.
 */
void dpu_lower_arithmetic(LLVMModuleRef module);

#endif
