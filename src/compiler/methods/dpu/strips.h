/* Runs most rounds of a short loop without their checks. */
#ifndef SITU_COMPILER_METHODS_DPU_STRIPS_H
#define SITU_COMPILER_METHODS_DPU_STRIPS_H

#include "compiler/methods/dpu/loops.h"
#include "compiler/methods/dpu/windows.h"

/*
 * For a loop whose accesses have been given their windows. Does nothing unless it is innermost, counted and
 * short.
 */
void strips_add(const window_frame *frame, const loop_forest *forest, const ir_loop *loop,
                const element_access *accesses, size_t access_count);

#endif
