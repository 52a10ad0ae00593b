/* Reads an instruction of RV32. */
#ifndef SITU_DPU_CODEGEN_RISCV_H
#define SITU_DPU_CODEGEN_RISCV_H

#include "dpu/codegen/operands.h"

/* Fills the reader's table of mnemonics. */
void reader_learn_riscv(assembly_reader *self);
void reader_take_riscv(assembly_reader *self, const statement *line);

#endif
