/* The last step before a unit becomes an object file for a cpu device. */
#ifndef SITU_COMPILER_IR_CPU_LOWERING_H
#define SITU_COMPILER_IR_CPU_LOWERING_H

#include <llvm-c/Types.h>

#include "base/error.h"

/*
 * Takes optimised IR. Checks the stack before each call that may recurse, and sees to it that every call
 * leaves a frame and a return address of its own, which the debug line table maps to the call's site.
 */
situ_status cpu_lower_module(LLVMModuleRef module, situ_error *error);

#endif
