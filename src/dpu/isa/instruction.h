/* The DPU's instructions, and their 48-bit words. */
#ifndef SITU_DPU_ISA_INSTRUCTION_H
#define SITU_DPU_ISA_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/dpu/hardware.h"

/* clang-format off */
#define DPU_OPCODES(X) \
    X(ACQUIRE, acquire) X(ADD, add) X(ADDC, addc) X(AND, and) X(ANDN, andn) X(ASR, asr) X(BOOT, boot) \
    X(CALL, call) X(CAO, cao) X(CLO, clo) X(CLR_RUN, clr_run) X(CLS, cls) X(CLZ, clz) X(CMPB4, cmpb4) \
    X(DIV_STEP, div_step) X(EXTSB, extsb) X(EXTSH, extsh) X(EXTUB, extub) X(EXTUH, extuh) \
    X(FAULT, fault) X(HASH, hash) X(LBS, lbs) X(LBU, lbu) X(LD, ld) X(LDMA, ldma) X(LDMAI, ldmai) \
    X(LHS, lhs) X(LHU, lhu) X(LSL, lsl) X(LSL1, lsl1) X(LSL1X, lsl1x) X(LSL_ADD, lsl_add) \
    X(LSL_SUB, lsl_sub) X(LSLX, lslx) X(LSR, lsr) X(LSR1, lsr1) X(LSR1X, lsr1x) X(LSR_ADD, lsr_add) \
    X(LSRX, lsrx) X(LW, lw) X(MOVD, movd) X(MUL_SH_SH, mul_sh_sh) X(MUL_SH_SL, mul_sh_sl) \
    X(MUL_SH_UH, mul_sh_uh) X(MUL_SH_UL, mul_sh_ul) X(MUL_SL_SH, mul_sl_sh) X(MUL_SL_SL, mul_sl_sl) \
    X(MUL_SL_UH, mul_sl_uh) X(MUL_SL_UL, mul_sl_ul) X(MUL_STEP, mul_step) X(MUL_UH_UH, mul_uh_uh) \
    X(MUL_UH_UL, mul_uh_ul) X(MUL_UL_UH, mul_ul_uh) X(MUL_UL_UL, mul_ul_ul) X(NAND, nand) X(NOP, nop) \
    X(NOR, nor) X(NXOR, nxor) X(OR, or) X(ORN, orn) X(READ_RUN, read_run) X(RELEASE, release) \
    X(RESUME, resume) X(ROL, rol) X(ROL_ADD, rol_add) X(ROR, ror) X(RSUB, rsub) X(RSUBC, rsubc) \
    X(SATS, sats) X(SB, sb) X(SB_ID, sb_id) X(SD, sd) X(SD_ID, sd_id) X(SDMA, sdma) X(SH, sh) \
    X(SH_ID, sh_id) X(STOP, stop) X(SUB, sub) X(SUBC, subc) X(SW, sw) X(SW_ID, sw_id) X(SWAPD, swapd) \
    X(TELL, tell) X(TIME, time) X(TIME_CFG, time_cfg) X(XOR, xor)

#define DPU_CONDITIONS(X) \
    X(FALSE, false) X(TRUE, true) X(Z, z) X(NZ, nz) X(XZ, xz) X(XNZ, xnz) X(PL, pl) X(MI, mi) X(E, e) \
    X(O, o) X(SZ, sz) X(SNZ, snz) X(SPL, spl) X(SMI, smi) X(SE, se) X(SO, so) X(OV, ov) X(NOV, nov) \
    X(C, c) X(NC, nc) X(LTU, ltu) X(GEU, geu) X(LTS, lts) X(GES, ges) X(LES, les) X(GTS, gts) \
    X(LEU, leu) X(GTU, gtu) X(XLES, xles) X(XGTS, xgts) X(XLEU, xleu) X(XGTU, xgtu) X(NSH32, nsh32) \
    X(SH32, sh32) X(MAX, max) X(NMAX, nmax) X(SMALL, small) X(LARGE, large) X(NC5, nc5) X(NC6, nc6) \
    X(NC7, nc7) X(NC8, nc8) X(NC9, nc9) X(NC10, nc10) X(NC11, nc11) X(NC12, nc12) X(NC13, nc13) \
    X(NC14, nc14)
/* clang-format on */

#define DPU_AS_OPCODE(name, text) DPU_##name,
#define DPU_AS_CONDITION(name, text) DPU_IF_##name,
typedef enum { DPU_OPCODES(DPU_AS_OPCODE) DPU_OPCODE_COUNT } dpu_opcode;
typedef enum { DPU_CONDITIONS(DPU_AS_CONDITION) DPU_CONDITION_COUNT } dpu_condition;

/* r0 to r23 are 0 to 23, and the rest are read-only. Pair dN is N: rN holds its high half, rN+1 its low. */
enum { DPU_ZERO = 24, DPU_ONE, DPU_LNEG, DPU_MNEG, DPU_ID, DPU_ID2, DPU_ID4, DPU_ID8, DPU_REGISTER_COUNT };

/* The suffixes .s and .u, with which a 32-bit result fills a pair. */
typedef enum { DPU_PLAIN, DPU_SIGNED, DPU_UNSIGNED } dpu_extension;

/* The second source, or the value stored. It is ignored by instructions that offer no choice. */
typedef enum {
    DPU_SOURCE_REGISTER,
    DPU_SOURCE_IMMEDIATE,
    DPU_SOURCE_IMMEDIATE_FIRST, /* sub and subc: immediate - ra */
    DPU_SOURCE_ANY,             /* what decoding gives where there is no choice */
} dpu_source;

/*
 * Members that an instruction has no use for are ignored, so a designated initialiser describes one:
 *
 *     {DPU_ADD, .rc = 1, .ra = 1, .source = DPU_SOURCE_IMMEDIATE, .immediate = -1,
 *      .condition = DPU_IF_NZ, .target = 7}
 */
typedef struct {
    dpu_opcode opcode;
    dpu_extension extension;
    dpu_source source;
    dpu_condition condition; /* DPU_IF_FALSE is none */
    uint8_t rc;              /* the destination; DPU_ZERO drops the result */
    uint8_t ra;              /* the first source, a base address, or what lsl_add and its like shift */
    uint8_t rb;              /* the second source, the value stored, or a DMA's MRAM address */
    bool sets;               /* the condition becomes the result, 0 or 1, and there is no jump */
    bool big_endian;
    bool safe;         /* registers are bounds-checked pointers, s0 to s23 */
    int32_t immediate; /* also a shift count, a DMA's bytes / 8 - 1, or what call adds to ra */
    int32_t offset;    /* of a load or store */
    uint32_t target;   /* the index of the instruction to jump to if the condition holds */
} dpu_instruction;

enum { DPU_WORD_BITS = 48, DPU_TEXT_BYTES = 64 };

/* False for the opcodes whose meaning no public source establishes. */
static inline bool dpu_opcode_is_known(dpu_opcode opcode)
{
    return opcode != DPU_HASH && opcode != DPU_SATS && opcode != DPU_CLS;
}

/* False if no form holds these operands, for instance an immediate too wide to go with a jump. */
bool dpu_encode(const dpu_instruction *instruction, uint64_t *word);

/* False if the word is no instruction. */
bool dpu_decode(uint64_t word, dpu_instruction *instruction);

/* The vendor's assembly syntax, without aliases; "illegal 0x..." for a word that is no instruction. */
void dpu_disassemble(uint64_t word, char text[DPU_TEXT_BYTES]);

const char *dpu_opcode_name(dpu_opcode opcode);
const char *dpu_condition_name(dpu_condition condition);

#endif
