/* The functions of vm/math in compiled code. */
#ifndef SITU_COMPILER_IR_MATH_LIBRARY_H
#define SITU_COMPILER_IR_MATH_LIBRARY_H

#include "compiler/ir/unit.h"
#include "vm/math/functions.h"

/* A call that LLVM may move, share or drop. Until the unit is linked, the function is only declared. */
LLVMValueRef math_library_call(compiler_unit *unit, vm_math_function function, const LLVMValueRef *operands);

/* Some functions of one double have a faster form for a cpu, which replaces each of a buffer's values. */
bool math_library_takes_buffer(vm_math_function function);
void math_library_call_on_buffer(compiler_unit *unit, vm_math_function function, LLVMValueRef buffer,
                                 LLVMValueRef count);

/* Gives the unit private copies of the functions that it calls. For a cpu, LLVM's next passes inline them. */
void math_library_link(compiler_unit *unit);

#endif
