/*
 * A planned nest as DPU code: a function for VM_ORDER_RUN, which has a tasklet run each iteration range of
 * the batch area. The factory must be one for COMPILE_FOR_DPU.
 */
#ifndef SITU_COMPILER_KERNELS_DPU_KERNEL_H
#define SITU_COMPILER_KERNELS_DPU_KERNEL_H

#include "compiler/kernels/dpu/plan.h"
#include "compiler/kernels/factory.h"

/* Gives a named unit, for the caller to destroy. `symbol` is NULL, or that of a kernel which it replaces. */
situ_status dpu_kernel_build(kernel_factory *factory, const dpu_plan *plan, const char *symbol,
                             compiler_unit **out, situ_error *error);

/*
 * The caller frees the product. SITU_UNSUPPORTED if the code needs more stack than the plan has left for it.
 */
situ_status dpu_kernel_generate(compiler_unit *unit, compiler_product **out, situ_error *error);

#endif
