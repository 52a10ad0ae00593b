/*
 * To fold a buffer into a floating-point variable is to update the variable with each of its terms, in order.
 * These routines give the same bits as that, but use vectors.
 */
#ifndef SITU_COMPILER_KERNELS_CPU_FOLDS_H
#define SITU_COMPILER_KERNELS_CPU_FOLDS_H

#include "compiler/ir/unit.h"
#include "compiler/nests/reductions.h"

/* A buffer holds at most so many terms, and a fold may write as many as the padding after its last. */
enum { FOLD_MOST_TERMS = 512, FOLD_PADDING_TERMS = 64, FOLD_ALIGNMENT_BYTES = 64 };

/* The kind is a sum, a minimum or a maximum. This is the term that changes no value. */
LLVMValueRef fold_neutral(carry_kind kind, LLVMTypeRef type);

/*
 * Gives the variable's new value. The count is a positive long. For CARRY_LESSER and CARRY_GREATER, no term
 * is NaN.
 */
LLVMValueRef fold_buffer(compiler_unit *unit, carry_kind kind, LLVMValueRef value, LLVMValueRef buffer,
                         LLVMValueRef count);

#endif
