/* Makes the plan of a DPU kernel. */
#ifndef SITU_COMPILER_KERNELS_DPU_PLANNER_H
#define SITU_COMPILER_KERNELS_DPU_PLANNER_H

#include "compiler/kernels/dpu/plan.h"

/*
 * `workspace` is the lowest address of WRAM that the kernel may use. The request and the timing outlive the
 * plan.
 */
situ_status dpu_plan_create(const kernel_request *request, const sim_timing *timing, uint32_t workspace,
                            dpu_plan *out, situ_error *error);
void dpu_plan_release(dpu_plan *self);

/* For code with fewer values at once, in the same layout. False if nothing was unrolled. */
bool dpu_plan_stop_unrolling(dpu_plan *self);

#endif
