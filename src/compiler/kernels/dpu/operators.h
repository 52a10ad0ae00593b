/* Arithmetic in a DPU kernel. */
#ifndef SITU_COMPILER_KERNELS_DPU_OPERATORS_H
#define SITU_COMPILER_KERNELS_DPU_OPERATORS_H

#include "compiler/kernels/dpu/builder.h"

/* As kernel_compute, with short ways for the usual operands. It may change `operands`. */
LLVMValueRef dpu_operate(dpu_builder *self, const nest_node *node, LLVMValueRef *operands);

#endif
