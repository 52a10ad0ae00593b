/*
 * A nest as native code. Sizes and inputs come from the kernel's words, so bindings whose facts agree share
 * one kernel. The factory must be one for COMPILE_FOR_CPU.
 */
#ifndef SITU_COMPILER_KERNELS_CPU_KERNEL_H
#define SITU_COMPILER_KERNELS_CPU_KERNEL_H

#include "compiler/kernels/factory.h"
#include "compiler/kernels/request.h"

/* Gives a named unit, for the caller to destroy. */
situ_status cpu_kernel_build(kernel_factory *factory, const kernel_request *request, compiler_unit **out,
                             situ_error *error);

/* The caller frees the product. */
situ_status cpu_kernel_generate(compiler_unit *unit, compiler_product **out, situ_error *error);

#endif
