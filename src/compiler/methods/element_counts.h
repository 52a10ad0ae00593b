/* Has a worker's code count the bytes of resident arrays that it reads and writes, at VM_LOOP_TOUCHED. */
#ifndef SITU_COMPILER_METHODS_ELEMENT_COUNTS_H
#define SITU_COMPILER_METHODS_ELEMENT_COUNTS_H

#include "compiler/ir/unit.h"

/* After the optimiser, so that it hinders nothing. It leaves a frame slot for the pass mem2reg. */
void pass_count_elements(compiler_unit *unit, LLVMValueRef function);

#endif
