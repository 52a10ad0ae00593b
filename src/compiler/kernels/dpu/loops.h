/* The loops of a nest, in a DPU kernel. */
#ifndef SITU_COMPILER_KERNELS_DPU_LOOPS_H
#define SITU_COMPILER_KERNELS_DPU_LOOPS_H

#include "compiler/kernels/dpu/builder.h"

/* Builds all of the nest, from reading the words to setting them. `count` is that of its outer iterations. */
void dpu_build_nest(dpu_builder *self, LLVMValueRef count);

#endif
