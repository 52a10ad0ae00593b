/*
 * An array's elements as a native kernel moves them: at any alignment, in the width and byte order of a file.
 */
#ifndef SITU_COMPILER_KERNELS_CPU_ELEMENTS_H
#define SITU_COMPILER_KERNELS_CPU_ELEMENTS_H

#include "compiler/ir/unit.h"
#include "compiler/kernels/request.h"

typedef struct {
    java_kind element;
    element_layout layout;
    LLVMValueRef origin;                                       /* where element (0, ...) would be */
    LLVMValueRef sizes[NEST_MAX_RANK], strides[NEST_MAX_RANK]; /* longs */
} cpu_array;

/* Subscripts are ints. */
LLVMValueRef cpu_array_is_outside(compiler_unit *unit, const cpu_array *array, const LLVMValueRef *subscripts,
                                  size_t count);
LLVMValueRef cpu_array_place(compiler_unit *unit, const cpu_array *array, const LLVMValueRef *subscripts,
                             size_t count);

LLVMValueRef cpu_array_load(compiler_unit *unit, const cpu_array *array, LLVMValueRef place);
void cpu_array_store(compiler_unit *unit, const cpu_array *array, LLVMValueRef place, LLVMValueRef value);

#endif
