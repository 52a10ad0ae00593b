/* The path of each access, and the streams, strips and views that serve those paths. */
#ifndef SITU_COMPILER_KERNELS_DPU_STREAMS_H
#define SITU_COMPILER_KERNELS_DPU_STREAMS_H

#include "compiler/kernels/dpu/plan.h"

/* Gives each access a path, with no view larger than that. Gives the bytes of all views. */
uint32_t dpu_choose_paths(dpu_plan *self, uint32_t most_view_bytes);

#endif
