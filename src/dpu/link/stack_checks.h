/* Decides which functions check that the stack has room for them. */
#ifndef SITU_DPU_LINK_STACK_CHECKS_H
#define SITU_DPU_LINK_STACK_CHECKS_H

#include "dpu/codegen/module.h"

/* Leaves a STEP_FRAME only where a check is to stand. It fails if a frame is too large. */
void module_check_stacks(module *self, uint32_t max_frame_bytes);

#endif
