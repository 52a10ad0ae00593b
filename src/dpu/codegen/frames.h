/* The stack frames of functions. */
#ifndef SITU_DPU_CODEGEN_FRAMES_H
#define SITU_DPU_CODEGEN_FRAMES_H

#include "dpu/codegen/module.h"

/*
 * Sets each function's frame_bytes, and puts a STEP_FRAME before each prologue. It fails if a frame has no
 * fixed size. It comes after module_optimize, which turns the constants of a large frame into immediates.
 */
void module_find_frames(module *self);

#endif
