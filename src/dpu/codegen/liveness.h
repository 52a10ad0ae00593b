/* Which registers may still be read after each step, and on arrival at each label. */
#ifndef SITU_DPU_CODEGEN_LIVENESS_H
#define SITU_DPU_CODEGEN_LIVENESS_H

#include "dpu/codegen/module.h"

void function_find_liveness(function *self);

#endif
