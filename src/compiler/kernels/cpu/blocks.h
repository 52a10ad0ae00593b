/*
 * An innermost loop that LLVM could not vectorise as it stands may run a block of iterations at a time. A
 * block has up to three steps, which pass values through buffers:
 *
 *     1. costly values that need nothing of earlier iterations are computed ahead, with vectors
 *     2. the loop itself runs, but for those values and for the updates of the variables that are folded
 *     3. the terms that it left for each of those variables are folded into it (folds.h)
 *
 * Step 2 may also take it that some variables, the *steady* ones, keep their values. If it finds that one
 * would not, the whole block runs again as it was written, in place of step 3.
 */
#ifndef SITU_COMPILER_KERNELS_CPU_BLOCKS_H
#define SITU_COMPILER_KERNELS_CPU_BLOCKS_H

#include "compiler/kernels/request.h"

enum { BLOCK_MOST_BUFFERS = 12 };

typedef struct {
    const nest_node *node; /* a variable that is folded, or a value that is computed ahead */
    carry_kind kind;       /* of a variable */
} block_buffer;

typedef struct {
    block_buffer buffers[BLOCK_MOST_BUFFERS]; /* first those of the variables */
    size_t folded_count, buffer_count;
    const nest_node *steady[BLOCK_MOST_BUFFERS];
    size_t steady_count;
    bool *is_ahead; /* by number: the nodes of step 1's loop. Any other value of that step is Math's, of a
                       whole buffer. */
} block_plan;

/*
 * Given the nodes that the kernel computes. False if the loop is better left as it is, or memory runs out. If
 * true, an inner loop is counted, has a test that nest_test_sides reads, and a header that may run twice.
 */
bool block_plan_make(const kernel_request *request, const bool *is_marked, const nest_loop *loop,
                     arena *memory, block_plan *out);

#endif
