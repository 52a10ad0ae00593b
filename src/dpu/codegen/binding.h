/* Finds the definition of each name that a module uses. */
#ifndef SITU_DPU_CODEGEN_BINDING_H
#define SITU_DPU_CODEGEN_BINDING_H

#include "dpu/codegen/module.h"

/* `outside` is a table of symbols, such as another module's `globals`, or NULL. */
void module_bind(module *self, const table *outside);

#endif
