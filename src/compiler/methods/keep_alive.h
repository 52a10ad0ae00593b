/* Makes an array's reference outlive each access to its elements, for the collector to find. */
#ifndef SITU_COMPILER_METHODS_KEEP_ALIVE_H
#define SITU_COMPILER_METHODS_KEEP_ALIVE_H

#include "compiler/ir/unit.h"

void pass_keep_arrays_alive(compiler_unit *unit, LLVMValueRef function);

#endif
