/* From a module's functions to machine code: pieces that the pager can load anywhere, and resident code. */
#ifndef SITU_DPU_CODEGEN_OVERLAYS_H
#define SITU_DPU_CODEGEN_OVERLAYS_H

#include "dpu/codegen/module.h"
#include "vm/dpu/layout.h"

/* A jump through the table takes this many instructions, and a call or return one more. */
enum { FAR_JUMP_INSTRUCTIONS = 2 };

typedef struct {
    uint32_t number; /* 0 for the resident code */
    VECTOR(step) code;
    vm_overlay entry;
    size_t function_count;
} overlay;

/* The kernel's symbols that generated code uses. */
typedef struct {
    symbol *table;
    symbol *stack_full;
} kernel_symbols;

/* cutting.c: gives each step and label of paged code its overlay, from 1 on. Gives how many there are. */
uint32_t module_cut(module *self);
/* Makes them count from `first` instead. */
void module_number_overlays(module *self, uint32_t first);

/* emission.c. The most instructions that the step takes in paged code, less the stub of a far jump. */
uint32_t step_size(const step *self);

/* Fills overlays[0] with the resident code, and the rest with those from `first` on. Gives labels values. */
void module_emit(module *self, const kernel_symbols *kernel, uint32_t first, overlay *overlays);

#endif
