/*
 * How LLVM must be set up so that codegen can turn its assembly text into DPU code.
 *
 * The machine is RV32I with Zba and Zbb, less eight registers, with static relocations. Frames have a fixed
 * size, and no argument goes on the stack. Constant data takes scarce WRAM, so functions should carry
 * CODEGEN_NO_TABLES. target.cmake says the same to clang.
 */
#ifndef SITU_DPU_CODEGEN_TARGET_H
#define SITU_DPU_CODEGEN_TARGET_H

#define CODEGEN_TRIPLE "riscv32-unknown-elf"
#define CODEGEN_CPU "generic-rv32"
#define CODEGEN_FEATURES                                             \
    "+zba,+zbb,+reserve-x24,+reserve-x25,+reserve-x26,+reserve-x27," \
    "+reserve-x28,+reserve-x29,+reserve-x30,+reserve-x31"

/* A function attribute, with the value "true". */
#define CODEGEN_NO_TABLES "no-jump-tables"

/*
 * Inline assembly of the type void (ptr wram, i32 mram, i32 length), where the length is the constant
 * CODEGEN_DMA_LENGTH(bytes), for any size that a DMA can have. The low three bits of both addresses are
 * ignored. The top byte of `wram` is added to the length, which gives a size at run time.
 */
#define CODEGEN_DMA_READ ".insn s 11, 0, $1, $2($0)"
#define CODEGEN_DMA_WRITE ".insn s 11, 1, $1, $2($0)"
#define CODEGEN_DMA_CONSTRAINTS "r,r,i,~{memory}"
#define CODEGEN_DMA_LENGTH(size_bytes) ((size_bytes) / 8 - 1)

/* Of the type i32 (i32, i32, i32 constant): the byte multiply whose dpu_opcode is the constant. */
#define CODEGEN_BYTE_PRODUCT ".insn r 11, 2, $3, $0, $1, $2"
#define CODEGEN_BYTE_PRODUCT_CONSTRAINTS "=r,r,r,i"

/* Of the type i32 (i32, i32): their product, in 3 instructions for two bytes and 16 to 28 otherwise. */
#define CODEGEN_PRODUCT ".insn r 11, 3, 0, $0, $1, $2"
#define CODEGEN_PRODUCT_CONSTRAINTS "=r,r,r,~{x5},~{x6},~{x7},~{x16},~{x17}"

/*
 * All but the product of two bytes call this routine, which the program must define. It sets t2 to t0 * t1,
 * may change a6 and a7, and returns to the place in IRAM that the register `scratch` holds.
 */
#define CODEGEN_PRODUCT_ROUTINE "__dpu_product"

#endif
