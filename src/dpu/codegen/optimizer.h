/* Fuses the steps that RV32 needs into the fewer that a DPU does. */
#ifndef SITU_DPU_CODEGEN_OPTIMIZER_H
#define SITU_DPU_CODEGEN_OPTIMIZER_H

#include "dpu/codegen/module.h"

void module_optimize(module *self);

#endif
