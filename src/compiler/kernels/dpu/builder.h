/*
 * The state of building the function that runs one stretch. Variables are slots of its frame until LLVM's
 * first pass, and a node's value is that of its latest copy, since loops are unrolled as they are built.
 */
#ifndef SITU_COMPILER_KERNELS_DPU_BUILDER_H
#define SITU_COMPILER_KERNELS_DPU_BUILDER_H

#include "compiler/ir/ir.h"
#include "compiler/kernels/dpu/plan.h"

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
    dpu_built_node *nodes;   /* by number */
    LLVMValueRef *origins;   /* for each array: the address of element 0; 0 if it has a copy */
    LLVMValueRef *copies;    /* for each array with one: a pointer to element 0 there */
    LLVMValueRef *lengths;   /* for each array: its first dimension, as a long */
    LLVMValueRef *starts;    /* for each view: a slot with the address that it holds */
    LLVMValueRef *positions; /* for each stream: where in the area its leader is, were all iterations 0 */
    LLVMValueRef iterations[NEST_MAX_DEPTH];
    bool is_off_edges; /* in iterations where the innermost loop's edges have their usual values */
    uint32_t branch_count;
    LLVMValueRef budget; /* a slot */
    ir_merge stop;       /* takes the low word of KERNEL_COMPLETED */
} dpu_builder;

/* values.c */
LLVMValueRef dpu_value(dpu_builder *self, const nest_node *node);

/* Gives a pure node its value here, unless its user will. */
void dpu_compute(dpu_builder *self, const nest_node *node);

/* Goes on in a new block where the predicate holds. */
void dpu_leave_unless(dpu_builder *self, const nest_node *predicate, LLVMBasicBlockRef target);

/* Ends the stretch with that KERNEL_COMPLETED if the condition holds. */
void dpu_stop_if(dpu_builder *self, LLVMValueRef condition, LLVMValueRef completed);

/* The low word of a linear value, in the loop's next iteration and the first of each loop inside it. */
LLVMValueRef dpu_first_value(dpu_builder *self, const nest_node *node, const nest_loop *loop);

LLVMValueRef dpu_word_place(const dpu_builder *self, size_t word);
LLVMValueRef dpu_read_slot(const dpu_builder *self, LLVMValueRef slot);
LLVMValueRef dpu_add_product(const dpu_builder *self, LLVMValueRef sum, LLVMValueRef value, int64_t factor);

static inline LLVMValueRef dpu_low_word(const compiler_unit *unit, LLVMValueRef value)
{
    return LLVMBuildIntCast2(unit->builder, value, unit->int_type, true, "");
}

/* operators.c: as kernel_compute, with short ways for the usual operands. It may change `operands`. */
LLVMValueRef dpu_operate(dpu_builder *self, const nest_node *node, LLVMValueRef *operands);

/* views.c */
void dpu_open_arrays(dpu_builder *self);
void dpu_close_arrays(dpu_builder *self);

/* In MRAM, or from the start of the array's copy. */
LLVMValueRef dpu_address_of(const dpu_builder *self, const nest_node *access, const LLVMValueRef *subscripts);

/* Moves the view of that number if it lacks those bytes. Gives where in the area the address then is. */
LLVMValueRef dpu_reach(dpu_builder *self, uint32_t number, LLVMValueRef address, LLVMValueRef size_bytes);

/* Readies the loop's streams for that many iterations, from the one in `iterations`. */
void dpu_begin_strip(dpu_builder *self, const nest_loop *loop, LLVMValueRef count);

/* accesses.c */
void dpu_build_access(dpu_builder *self, const nest_node *access);
void dpu_transfer(compiler_unit *unit, bool writes, LLVMValueRef place, LLVMValueRef address,
                  size_t size_bytes);

/* loops.c: all of the nest, from the words and back to them. */
void dpu_build_nest(dpu_builder *self, LLVMValueRef count);

#endif
