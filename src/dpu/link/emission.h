/* From pieces of functions to the instructions of overlays. */
#ifndef SITU_DPU_LINK_EMISSION_H
#define SITU_DPU_LINK_EMISSION_H

#include "dpu/link/overlays.h"

/* The runtime's symbols that emitted code uses. */
typedef struct {
    symbol *table;
    symbol *stack_full;
} runtime_symbols;

/* The most instructions that the step takes in paged code, less the stub of a far jump. */
uint32_t step_size(const step *self);

/* Appends each piece to overlays[piece->overlay], whose number is set. Gives the labels their values. */
void module_emit(module *self, const code_pieces *pieces, const runtime_symbols *runtime, overlay *overlays);

#endif
