/* Has a DPU's loops walk arrays through windows (windows.h). */
#ifndef SITU_COMPILER_METHODS_DPU_LOOP_WINDOWS_H
#define SITU_COMPILER_METHODS_DPU_LOOP_WINDOWS_H

#include "compiler/ir/unit.h"

/* The function must have no critical edges. True if it now has calls that are to be inlined. */
bool pass_give_windows(compiler_unit *unit, LLVMValueRef function);

#endif
