/* The path of each access, and the streams, strips and tiles that serve those paths. */
#ifndef SITU_COMPILER_KERNELS_DPU_STREAMS_H
#define SITU_COMPILER_KERNELS_DPU_STREAMS_H

#include "compiler/kernels/dpu/plan.h"

/* Gives each access a path, with no tile larger than that. Gives the bytes of all tiles. */
uint32_t dpu_choose_paths(dpu_plan *self, uint32_t most_tile_bytes);

#endif
