/* The compiler's own passes over a whole unit, in the order in which they run after LLVM has optimised it. */
#ifndef SITU_COMPILER_METHODS_PASSES_H
#define SITU_COMPILER_METHODS_PASSES_H

#include "compiler/ir/unit.h"

/* hoisting.c: steady loads leave a DPU's loops over arrays. The function must have no critical edges. */
void pass_hoist_loads(compiler_unit *unit, LLVMValueRef function);

/* expansion.c: drops what only served the optimiser, and defines the stand-ins of runtime.h for inlining. */
void pass_expand(compiler_unit *unit);

/* keep_alive.c: an array's reference outlives each access, for the collector to find. */
void pass_keep_arrays_alive(compiler_unit *unit, LLVMValueRef function);

/* tiling.c: a DPU's loops walk arrays through windows. The function must have no critical edges. */
void pass_tile_loops(compiler_unit *unit, LLVMValueRef function);

/* dma.c: a DPU's heap accesses become DMAs. The function must have no critical edges. */
void pass_lower_to_dma(compiler_unit *unit, LLVMValueRef function);

/* sites.c: each call's line, and on a DPU each instruction's, becomes the number of its site. */
typedef VECTOR(compiler_site) compiler_sites;
void pass_number_sites(compiler_unit *unit, compiler_sites *sites);

#endif
