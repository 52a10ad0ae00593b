/* Estimates a DPU kernel's cycles. */
#ifndef SITU_COMPILER_KERNELS_DPU_COST_H
#define SITU_COMPILER_KERNELS_DPU_COST_H

#include "compiler/kernels/dpu/plan.h"

/* Roughly the instructions of one node, and `cycles` for the plan as it stands. */
uint32_t dpu_instructions_of(const nest_node *node);
double dpu_estimate_cycles(const dpu_plan *self);

#endif
