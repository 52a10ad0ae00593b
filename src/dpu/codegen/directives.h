/* Reads a statement that starts with a dot. */
#ifndef SITU_DPU_CODEGEN_DIRECTIVES_H
#define SITU_DPU_CODEGEN_DIRECTIVES_H

#include "dpu/codegen/operands.h"

void reader_take_directive(assembly_reader *self, const statement *line);

#endif
