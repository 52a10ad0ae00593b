/* The values and predicates of a nest, in a DPU kernel. */
#ifndef SITU_COMPILER_KERNELS_DPU_VALUES_H
#define SITU_COMPILER_KERNELS_DPU_VALUES_H

#include "compiler/kernels/dpu/builder.h"

LLVMValueRef dpu_value(dpu_builder *self, const nest_node *node);

/* Gives a pure node its value here, unless its user will. */
void dpu_compute(dpu_builder *self, const nest_node *node);

/* Goes on in a new block where the predicate holds. */
void dpu_leave_unless(dpu_builder *self, const nest_node *predicate, LLVMBasicBlockRef target);

/* Ends the iteration range with that KERNEL_COMPLETED if the condition holds. */
void dpu_stop_if(dpu_builder *self, LLVMValueRef condition, LLVMValueRef completed);

/* The low word of a linear value, in the loop's next iteration and the first of each loop inside it. */
LLVMValueRef dpu_first_value(dpu_builder *self, const nest_node *node, const nest_loop *loop);

#endif
