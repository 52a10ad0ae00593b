/* Reads a DPU instruction: "dpu.MNEMONIC", with the operands in the vendor's order. */
#ifndef SITU_DPU_CODEGEN_NATIVE_H
#define SITU_DPU_CODEGEN_NATIVE_H

#include "dpu/codegen/operands.h"

void reader_take_native(assembly_reader *self, const statement *line);

#endif
