/* The loops of a function's IR, and how values move in them. LLVM's C API has no such analysis. */
#ifndef SITU_COMPILER_METHODS_DPU_LOOPS_H
#define SITU_COMPILER_METHODS_DPU_LOOPS_H

#include "base/table.h"
#include "compiler/methods/dpu/accesses.h"

/* A loop that is entered only at its header. */
typedef struct ir_loop {
    const access_block *header;
    size_t last; /* the order of its last block */
    struct ir_loop *outer;
} ir_loop;

typedef struct {
    access_graph graph;
    ir_loop **innermost; /* by a block's order; NULL outside loops */
    table block_of;
} loop_forest;

/* False if memory ran out. The caller releases the forest in either case. */
bool loop_forest_find(compiler_unit *unit, LLVMValueRef function, loop_forest *out);
void loop_forest_release(loop_forest *self);

bool loop_holds(const loop_forest *self, const ir_loop *loop, const access_block *block);

/* In reverse postorder. `block` points into the graph's list. */
#define LOOP_EACH_BLOCK(block, forest, loop)                                       \
    for (access_block * *(block) = (forest)->graph.blocks + (loop)->header->order; \
         (block) <= (forest)->graph.blocks + (loop)->last; (block)++)              \
        if (loop_holds(forest, loop, *(block)))

/* True if the value is computed anew in each round. */
bool loop_computes(const loop_forest *self, const ir_loop *loop, LLVMValueRef value);

/*
 * A guess at the most by which an integer or a pointer changes from round to round; LOOP_ERRATIC if there is
 * none.
 */
enum { LOOP_ERRATIC = 1 << 20 };
int64_t loop_stride(const loop_forest *self, const ir_loop *loop, LLVMValueRef value);

#endif
