/* Turns a DPU's heap accesses into DMAs and accesses of WRAM. */
#ifndef SITU_COMPILER_METHODS_DPU_DMA_H
#define SITU_COMPILER_METHODS_DPU_DMA_H

#include "compiler/ir/unit.h"

/* The function must have no critical edges. */
void pass_lower_to_dma(compiler_unit *unit, LLVMValueRef function);

#endif
