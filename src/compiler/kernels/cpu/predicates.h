/*
 * A branch around a store makes LLVM use a masked store, which some processors take ten times as long over,
 * and keeps it from holding the element in a register. So where it does no harm, the access is always made:
 *
 *     if (x > 0) sums[j] += x;        old = sums[j];  sums[j] = x > 0 ? old + x : old;
 */
#ifndef SITU_COMPILER_KERNELS_CPU_PREDICATES_H
#define SITU_COMPILER_KERNELS_CPU_PREDICATES_H

#include "compiler/kernels/request.h"

/* True if the access's element may be read and written back even where its predicate does not hold. */
bool predicate_needs_no_branch(const kernel_request *request, const nest_node *access);

#endif
