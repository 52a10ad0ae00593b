/*
 * Strip-mining. After a round of a counted loop has passed its checks and moved its windows, it is known how
 * many more rounds will pass them too and stay in those windows. Copies of the body without the checks run
 * these, and then the loop goes on. So only the loop itself ever leaves or raises, and it does so in the
 * right round.
 *
 * A copy that meets an exit that could not be foreseen hands its round back to the loop, to be made again.
 * Hence no store may come before such an exit.
 */
#ifndef SITU_COMPILER_METHODS_DPU_STRIPS_H
#define SITU_COMPILER_METHODS_DPU_STRIPS_H

#include "compiler/methods/dpu/loops.h"
#include "compiler/methods/dpu/windows.h"

/* For a loop whose accesses have been given their windows. Does nothing unless it is innermost, counted and
 * short. */
void strips_add(const window_frame *frame, const loop_forest *forest, const ir_loop *loop,
                const element_access *accesses, size_t access_count);

#endif
