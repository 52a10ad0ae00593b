/* Spells out sums and comparisons of longs as a DPU does them best, which LLVM does not for RV32. */
#ifndef SITU_COMPILER_IR_DPU_LONGS_H
#define SITU_COMPILER_IR_DPU_LONGS_H

#include "compiler/ir/unit.h"

/* It goes after all of LLVM's passes, of which the last should be "break-crit-edges". */
void dpu_lower_longs(compiler_unit *unit);

/* The same, but sums stay as they are. */
void dpu_lower_long_comparisons(compiler_unit *unit);

#endif
