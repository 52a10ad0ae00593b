/* JDK methods that are one operation of LLVM's. */
#ifndef SITU_COMPILER_METHODS_INTRINSICS_H
#define SITU_COMPILER_METHODS_INTRINSICS_H

#include "compiler/methods/unit.h"

/* The result, or NULL if the method is not one of them. */
LLVMValueRef intrinsic_build(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments);

#endif
