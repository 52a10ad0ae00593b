/* Divides a module's functions among overlays. */
#ifndef SITU_DPU_LINK_CUTTING_H
#define SITU_DPU_LINK_CUTTING_H

#include "dpu/link/overlays.h"

/* Appends the pieces of all functions, in their order, and gives the number of overlays. */
uint32_t module_cut(module *self, code_pieces *pieces);

#endif
