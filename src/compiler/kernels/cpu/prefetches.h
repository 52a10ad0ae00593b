/*
 * A processor fetches ahead by itself only within a page, and only while the loads go on, which they do not
 * while a block is folded. So a kernel asks for the elements of a scanned array some way before it needs
 * them.
 */
#ifndef SITU_COMPILER_KERNELS_CPU_PREFETCHES_H
#define SITU_COMPILER_KERNELS_CPU_PREFETCHES_H

#include "compiler/ir/unit.h"
#include "compiler/kernels/request.h"

/* Notes on the function's parameter, which is that array's origin, whether the kernel scans the array. */
void prefetches_plan(compiler_unit *unit, const kernel_request *request, uint32_t array,
                     LLVMValueRef function, unsigned parameter);

/* After the passes, since LLVM vectorises no loop that has a prefetch. */
void prefetches_add(compiler_unit *unit);

#endif
