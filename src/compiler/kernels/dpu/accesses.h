/* Loads, stores and their checks, in a DPU kernel. */
#ifndef SITU_COMPILER_KERNELS_DPU_ACCESSES_H
#define SITU_COMPILER_KERNELS_DPU_ACCESSES_H

#include "compiler/kernels/dpu/builder.h"

void dpu_build_access(dpu_builder *self, const nest_node *access);

#endif
