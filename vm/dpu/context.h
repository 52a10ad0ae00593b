/* For assembly files: the registers that a call may change, kept on the stack as a vm_saved_registers. */
#ifndef SITU_VM_DPU_CONTEXT_H
#define SITU_VM_DPU_CONTEXT_H

#include "vm/dpu/layout.h"

#define CONTEXT_TARGET 40
#define CONTEXT_STACK_POINTER 56

/* clang-format off */
#define SAVE_CONTEXT \
    dpu.add sp, sp, -VM_CONTEXT_BYTES; \
    dpu.sd sp, 0, d0; dpu.sd sp, 8, d2; dpu.sd sp, 16, d4; dpu.sd sp, 24, d6; \
    dpu.sd sp, 32, d8; dpu.sd sp, 40, d10; dpu.sd sp, 48, d12

#define LOAD_CONTEXT \
    dpu.ld d0, sp, 0; dpu.ld d2, sp, 8; dpu.ld d4, sp, 16; dpu.ld d6, sp, 24; \
    dpu.ld d8, sp, 32; dpu.ld d10, sp, 40; dpu.ld d12, sp, 48

/* The registers that a call keeps, with ra and tp: 40 bytes. */
#define SAVE_KEPT(base, offset) \
    dpu.sd base, offset, d12; dpu.sd base, offset+8, d14; dpu.sd base, offset+16, d16; \
    dpu.sd base, offset+24, d18; dpu.sd base, offset+32, d20

#define LOAD_KEPT(base, offset) \
    dpu.ld d12, base, offset; dpu.ld d14, base, offset+8; dpu.ld d16, base, offset+16; \
    dpu.ld d18, base, offset+24; dpu.ld d20, base, offset+32

#define FUNCTION(name) .globl name; .type name, @function; name:
/* clang-format on */

#endif
