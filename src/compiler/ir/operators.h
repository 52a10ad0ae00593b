/* Java's operators on LLVM's values, for methods and for the kernels of loop nests. */
#ifndef SITU_COMPILER_IR_OPERATORS_H
#define SITU_COMPILER_IR_OPERATORS_H

#include "compiler/ir/ir.h"

/* The bits of an int that count when it shifts a value of that kind, in that value's type. */
LLVMValueRef operator_shift_distance(compiler_unit *unit, LLVMValueRef distance, java_kind kind);

LLVMValueRef operator_convert(compiler_unit *unit, LLVMValueRef value, java_kind from, java_kind to);

#endif
