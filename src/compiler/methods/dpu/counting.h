/*
 * Integers that move by a constant in each round of a loop, and how long comparisons of them keep their
 * outcome.
 */
#ifndef SITU_COMPILER_METHODS_DPU_COUNTING_H
#define SITU_COMPILER_METHODS_DPU_COUNTING_H

#include "compiler/methods/dpu/loops.h"

/* An innermost loop with one way back to its header. */
typedef struct {
    compiler_unit *unit;
    const loop_forest *forest;
    const ir_loop *loop;
    LLVMBasicBlockRef latch;
} counted_loop;

/* The number of the operand that a phi of the header takes from the latch. */
unsigned counting_way_back(const counted_loop *self, LLVMValueRef phi);

/*
 * What each round adds to the value, modulo 2^32. Unlike loop_stride it is exact, or else COUNTING_UNKNOWN.
 */
enum { COUNTING_UNKNOWN = 1 << 16 };
int64_t counting_step(const counted_loop *self, LLVMValueRef value);

/* True if counting_limit can tell how long the condition keeps that outcome. */
bool counting_foresees(const counted_loop *self, LLVMValueRef condition, bool outcome);

/*
 * Builds, for the end of a round in which the condition had the outcome, a number of further rounds in which
 * it surely has it too. That is at most `rounds`.
 */
LLVMValueRef counting_limit(const counted_loop *self, LLVMValueRef condition, bool outcome,
                            LLVMValueRef rounds);

/* The lesser of `rounds` and the steps that fit in `room`. Both are unsigned. */
LLVMValueRef counting_fit(const counted_loop *self, LLVMValueRef room, int64_t step, LLVMValueRef rounds);

#endif
