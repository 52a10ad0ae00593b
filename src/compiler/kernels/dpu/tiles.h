/* The tiles and copies of arrays, in a DPU kernel. */
#ifndef SITU_COMPILER_KERNELS_DPU_TILES_H
#define SITU_COMPILER_KERNELS_DPU_TILES_H

#include "compiler/kernels/dpu/builder.h"

void dpu_open_arrays(dpu_builder *self);
void dpu_close_arrays(dpu_builder *self);

/* In MRAM, or from the start of the array's copy. */
LLVMValueRef dpu_address_of(const dpu_builder *self, const nest_node *access, const LLVMValueRef *subscripts);

/* Moves the tile of that number if it lacks those bytes. Gives where in the area the address then is. */
LLVMValueRef dpu_reach(dpu_builder *self, uint32_t number, LLVMValueRef address, LLVMValueRef size_bytes);

/* Readies the loop's streams for that many iterations, from the one in `iterations`. */
void dpu_begin_strip(dpu_builder *self, const nest_loop *loop, LLVMValueRef count);

#endif
