/*
 * A nest's values in LLVM's IR, the same for every device. Instructions go where the unit's builder stands.
 */
#ifndef SITU_COMPILER_KERNELS_OPERATIONS_H
#define SITU_COMPILER_KERNELS_OPERATIONS_H

#include "compiler/ir/ir.h"
#include "compiler/nests/facts.h"

/* As ir_type, but that a boolean has one bit. */
LLVMTypeRef kernel_type(const compiler_unit *unit, java_kind kind);

LLVMValueRef kernel_word_place(compiler_unit *unit, LLVMValueRef words, size_t word);
LLVMValueRef kernel_read_word(compiler_unit *unit, LLVMValueRef words, size_t word);

/* A word holds a value as a constant's bits do. */
LLVMValueRef kernel_from_word(compiler_unit *unit, LLVMValueRef word, java_kind kind);
LLVMValueRef kernel_to_word(compiler_unit *unit, LLVMValueRef value, java_kind kind);

static inline bool kernel_is_pure(const nest_node *node)
{
    return node->operation == NEST_CONSTANT ||
           (node->operation >= NEST_ADD && node->operation <= NEST_CHOOSE);
}

/* False in or under an inner loop's header, which also runs for the iteration that fails the test. */
bool kernel_ranges_hold(const nest_node *node);

/*
 * A pure node, given its operands' values. It adds no block and never traps. It relies on the operands'
 * ranges, to leave out Java's special cases and to tell LLVM what cannot overflow.
 */
LLVMValueRef kernel_compute(compiler_unit *unit, const nest_facts *facts, const nest_node *node,
                            const LLVMValueRef *operands);

/* Takes one from the budget in that slot of the frame. Gives whether it is used up. */
LLVMValueRef kernel_spend(compiler_unit *unit, LLVMValueRef budget);

/* For `checks_rows`: whether the element is outside the rows or the array that the array's words describe. */
LLVMValueRef kernel_is_stray(compiler_unit *unit, LLVMValueRef array_words, const LLVMValueRef *subscripts,
                             size_t count);

#endif
