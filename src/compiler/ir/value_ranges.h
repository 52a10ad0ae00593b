/* What the instructions behind an integer of up to 32 bits show of its size. */
#ifndef SITU_COMPILER_IR_VALUE_RANGES_H
#define SITU_COMPILER_IR_VALUE_RANGES_H

#include <llvm-c/Core.h>

/* Both ends are included, and the value is taken as signed. */
typedef struct {
    int64_t least, most;
} ir_range;

ir_range ir_range_of(LLVMValueRef value);

#endif
