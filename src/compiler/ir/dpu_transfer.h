/* A DPU's DMA, as IR. */
#ifndef SITU_COMPILER_IR_DPU_TRANSFER_H
#define SITU_COMPILER_IR_DPU_TRANSFER_H

#include "compiler/ir/ir.h"
#include "dpu/codegen/target.h"

/* Between a pointer into WRAM and an address in MRAM. `writes` is for the way to MRAM. */
static inline void dpu_transfer(compiler_unit *unit, bool writes, LLVMValueRef place, LLVMValueRef address,
                                size_t size_bytes)
{
    ir_assembly(unit, writes ? CODEGEN_DMA_WRITE : CODEGEN_DMA_READ, CODEGEN_DMA_CONSTRAINTS,
                IR_VALUES(place, address, ir_int(unit, CODEGEN_DMA_LENGTH((int64_t)size_bytes))));
}

#endif
