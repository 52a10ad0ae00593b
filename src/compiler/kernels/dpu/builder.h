/*
 * The state of building the function that runs one iteration range. Variables are slots of its frame until
 * LLVM's first pass. A node's value is that of its latest copy, since loops are unrolled as they are built.
 */
#ifndef SITU_COMPILER_KERNELS_DPU_BUILDER_H
#define SITU_COMPILER_KERNELS_DPU_BUILDER_H

#include "compiler/kernels/dpu/plan.h"
#include "compiler/kernels/operations.h"

typedef struct {
    LLVMValueRef value;
    LLVMValueRef slot;       /* of a carried node or a result; of a NEST_LOOP, its iteration */
    LLVMBasicBlockRef block; /* of a predicate: where the branch numbered `branch` decides it */
    uint32_t branch;
} dpu_built_node;

typedef struct {
    compiler_unit *unit;
    const dpu_plan *plan;
    LLVMValueRef area;
    LLVMValueRef words;      /* in the area */
    dpu_built_node *nodes;   /* by number */
    LLVMValueRef *origins;   /* for each array: the address of element 0; 0 if it has a copy */
    LLVMValueRef *copies;    /* for each array with one: a pointer to element 0 there */
    LLVMValueRef *lengths;   /* for each array: its first dimension, as a long */
    LLVMValueRef *starts;    /* for each tile: a slot with the address that it holds */
    LLVMValueRef *positions; /* for each stream: where in the area its leader is, were all iterations 0 */
    LLVMValueRef iterations[NEST_MAX_DEPTH];
    bool is_off_edges; /* in iterations where the innermost loop's edges have their usual values */
    uint32_t branch_count;
    LLVMValueRef budget; /* a slot */
    ir_merge stop;       /* takes the low word of KERNEL_COMPLETED */
} dpu_builder;

static inline LLVMValueRef dpu_low_word(const compiler_unit *unit, LLVMValueRef value)
{
    return LLVMBuildIntCast2(unit->builder, value, unit->int_type, true, "");
}

/* As one offset from the area. From a pointer to the words, LLVM makes slightly slower code. */
static inline LLVMValueRef dpu_word_place(const dpu_builder *self, size_t word)
{
    return kernel_word_place(self->unit, self->area, DPU_WORDS_PLACE / sizeof(uint64_t) + word);
}

static inline LLVMValueRef dpu_read_slot(const dpu_builder *self, LLVMValueRef slot)
{
    return LLVMBuildLoad2(self->unit->builder, LLVMGetAllocatedType(slot), slot, "");
}

static inline LLVMValueRef dpu_add_product(const dpu_builder *self, LLVMValueRef sum, LLVMValueRef value,
                                           int64_t factor)
{
    LLVMBuilderRef builder = self->unit->builder;
    if (!factor)
        return sum;
    return LLVMBuildAdd(
        builder, sum, LLVMBuildMul(builder, dpu_low_word(self->unit, value), ir_int(self->unit, factor), ""),
        "");
}

#endif
