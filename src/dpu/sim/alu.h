/*
 * What instructions compute, and when their conditions hold. All is inlined, so that where the opcode is a
 * constant, only its case is left.
 */
#ifndef SITU_DPU_SIM_ALU_H
#define SITU_DPU_SIM_ALU_H

#include "dpu/isa/instruction.h"

#define SIM_INLINE static inline __attribute__((always_inline))

/* clang-format off */
#define SIM_ALU_OPCODES(X) \
    X(ADD) X(ADDC) X(SUB) X(SUBC) X(RSUB) X(RSUBC) X(AND) X(OR) X(XOR) X(NAND) X(NOR) X(NXOR) X(ANDN) X(ORN) \
    X(LSL) X(LSR) X(ASR) X(ROL) X(ROR) X(LSLX) X(LSRX) X(LSL1) X(LSR1) X(LSL1X) X(LSR1X) \
    X(LSL_ADD) X(LSL_SUB) X(LSR_ADD) X(ROL_ADD) X(CLZ) X(CLO) X(CAO) X(CMPB4) \
    X(EXTUB) X(EXTSB) X(EXTUH) X(EXTSH) \
    X(MUL_UL_UL) X(MUL_UL_UH) X(MUL_UH_UL) X(MUL_UH_UH) X(MUL_SL_UL) X(MUL_SL_UH) X(MUL_SH_UL) X(MUL_SH_UH) \
    X(MUL_SL_SL) X(MUL_SL_SH) X(MUL_SH_SL) X(MUL_SH_SH)
/* clang-format on */

typedef struct {
    uint32_t a; /* register ra */
    uint32_t b; /* the second source */
    uint32_t result;
    uint32_t tested;          /* what ZF looks at: mostly the result */
    uint32_t previous_tested; /* the same of the last instruction that set ZF */
    uint32_t carry;
    uint32_t carried_into; /* of a sum: bit n is the carry into bit n */
} sim_outcome;

SIM_INLINE uint32_t sim_add(sim_outcome *outcome, uint32_t left, uint32_t right, uint32_t carry)
{
    uint64_t sum = (uint64_t)left + right + carry;
    outcome->carry = (uint32_t)(sum >> 32);
    outcome->carried_into = left ^ right ^ (uint32_t)sum;
    return (uint32_t)sum;
}

SIM_INLINE uint32_t sim_pushed_left(uint32_t value, uint32_t count)
{
    return (uint32_t)((uint64_t)value << count >> 32);
}

SIM_INLINE uint32_t sim_pushed_right(uint32_t value, uint32_t count)
{
    return (uint32_t)((uint64_t)value << 32 >> count);
}

SIM_INLINE uint32_t sim_leading_zeros(uint32_t value)
{
    return value ? (uint32_t)__builtin_clz(value) : 32;
}

SIM_INLINE uint32_t sim_equal_bytes(uint32_t a, uint32_t b)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        result |= (uint32_t)((uint8_t)((a ^ b) >> shift) == 0) << shift;
    return result;
}

#define SIM_UL(value) ((uint32_t)(uint8_t)(value))
#define SIM_UH(value) SIM_UL((value) >> 8)
#define SIM_SL(value) ((SIM_UL(value) ^ 0x80) - 0x80)
#define SIM_SH(value) SIM_SL((value) >> 8)

SIM_INLINE uint32_t sim_result(dpu_opcode opcode, sim_outcome *outcome)
{
    uint32_t a = outcome->a;
    uint32_t b = outcome->b;
    uint32_t count = b % 32;
    /* clang-format off */
    switch (opcode) {
    case DPU_ADD: return sim_add(outcome, a, b, 0);
    case DPU_ADDC: return sim_add(outcome, a, b, outcome->carry);
    case DPU_SUB: return sim_add(outcome, a, ~b, 1);
    case DPU_SUBC: return sim_add(outcome, a, ~b, outcome->carry);
    case DPU_RSUB: return sim_add(outcome, b, ~a, 1);
    case DPU_RSUBC: return sim_add(outcome, b, ~a, outcome->carry);
    case DPU_AND: return a & b;
    case DPU_OR: return a | b;
    case DPU_XOR: return a ^ b;
    case DPU_NAND: return ~(a & b);
    case DPU_NOR: return ~(a | b);
    case DPU_NXOR: return ~(a ^ b);
    case DPU_ANDN: return ~a & b;
    case DPU_ORN: return ~a | b;
    case DPU_LSL: return a << count;
    case DPU_LSR: return a >> count;
    case DPU_ASR: return (uint32_t)((int32_t)a >> count);
    case DPU_ROL: return __builtin_rotateleft32(a, count);
    case DPU_ROR: return __builtin_rotateright32(a, count);
    case DPU_LSLX: return sim_pushed_left(a, count);
    case DPU_LSRX: return sim_pushed_right(a, count);
    case DPU_LSL1: return ~(~a << count);
    case DPU_LSR1: return ~(~a >> count);
    case DPU_LSL1X: return ~sim_pushed_left(~a, count);
    case DPU_LSR1X: return ~sim_pushed_right(~a, count);
    case DPU_CLZ: return sim_leading_zeros(a);
    case DPU_CLO: return sim_leading_zeros(~a);
    case DPU_CAO: return (uint32_t)__builtin_popcount(a);
    case DPU_CMPB4: return sim_equal_bytes(a, b);
    case DPU_EXTUB: return SIM_UL(a);
    case DPU_EXTSB: return SIM_SL(a);
    case DPU_EXTUH: return (uint16_t)a;
    case DPU_EXTSH: return (uint32_t)(int16_t)a;
    case DPU_MUL_UL_UL: return SIM_UL(a) * SIM_UL(b);
    case DPU_MUL_UL_UH: return SIM_UL(a) * SIM_UH(b);
    case DPU_MUL_UH_UL: return SIM_UH(a) * SIM_UL(b);
    case DPU_MUL_UH_UH: return SIM_UH(a) * SIM_UH(b);
    case DPU_MUL_SL_UL: return SIM_SL(a) * SIM_UL(b);
    case DPU_MUL_SL_UH: return SIM_SL(a) * SIM_UH(b);
    case DPU_MUL_SH_UL: return SIM_SH(a) * SIM_UL(b);
    case DPU_MUL_SH_UH: return SIM_SH(a) * SIM_UH(b);
    case DPU_MUL_SL_SL: return SIM_SL(a) * SIM_SL(b);
    case DPU_MUL_SL_SH: return SIM_SL(a) * SIM_SH(b);
    case DPU_MUL_SH_SL: return SIM_SH(a) * SIM_SL(b);
    default: return SIM_SH(a) * SIM_SH(b);
    }
    /* clang-format on */
}

/* `outcome` comes with a and the old flags. */
SIM_INLINE void sim_compute(dpu_opcode opcode, uint32_t rb, uint32_t immediate, sim_outcome *outcome)
{
    switch (opcode) {
    case DPU_LSL_ADD:
    case DPU_LSL_SUB:
        outcome->tested = outcome->a << immediate;
        outcome->result = opcode == DPU_LSL_ADD ? rb + outcome->tested : rb - outcome->tested;
        break;
    case DPU_LSR_ADD:
    case DPU_ROL_ADD:
        outcome->tested =
            opcode == DPU_LSR_ADD ? outcome->a >> immediate : __builtin_rotateleft32(outcome->a, immediate);
        outcome->result = rb + outcome->tested;
        break;
    default:
        outcome->b = rb + immediate;
        outcome->tested = outcome->result = sim_result(opcode, outcome);
    }
}

SIM_INLINE bool sim_holds(dpu_condition condition, const sim_outcome *outcome)
{
    bool zero = outcome->result == 0;
    bool all_zero = zero && outcome->previous_tested == 0;
    bool negative = outcome->result >> 31;
    bool overflow = outcome->carried_into >> 31 != outcome->carry;
    bool below = !outcome->carry;
    bool less = negative != overflow;
    /* clang-format off */
    switch (condition) {
    case DPU_IF_FALSE: return false;
    case DPU_IF_TRUE: return true;
    case DPU_IF_Z: return zero;
    case DPU_IF_NZ: return !zero;
    case DPU_IF_XZ: return all_zero;
    case DPU_IF_XNZ: return !all_zero;
    case DPU_IF_PL: return !negative;
    case DPU_IF_MI: return negative;
    case DPU_IF_E: return !(outcome->result & 1);
    case DPU_IF_O: return outcome->result & 1;
    case DPU_IF_SZ: return outcome->a == 0;
    case DPU_IF_SNZ: return outcome->a != 0;
    case DPU_IF_SPL: return !(outcome->a >> 31);
    case DPU_IF_SMI: return outcome->a >> 31;
    case DPU_IF_SE: return !(outcome->a & 1);
    case DPU_IF_SO: return outcome->a & 1;
    case DPU_IF_OV: return overflow;
    case DPU_IF_NOV: return !overflow;
    case DPU_IF_C: case DPU_IF_GEU: return !below;
    case DPU_IF_NC: case DPU_IF_LTU: return below;
    case DPU_IF_LTS: return less;
    case DPU_IF_GES: return !less;
    case DPU_IF_LES: return less | zero;
    case DPU_IF_GTS: return !(less | zero);
    case DPU_IF_LEU: return below | zero;
    case DPU_IF_GTU: return !(below | zero);
    case DPU_IF_XLES: return less | all_zero;
    case DPU_IF_XGTS: return !(less | all_zero);
    case DPU_IF_XLEU: return below | all_zero;
    case DPU_IF_XGTU: return !(below | all_zero);
    case DPU_IF_NSH32: return !(outcome->b & 32);
    case DPU_IF_SH32: return outcome->b & 32;
    case DPU_IF_MAX: return outcome->result == 32;
    case DPU_IF_NMAX: return outcome->result != 32;
    case DPU_IF_SMALL: return (outcome->a | outcome->b) <= UINT8_MAX;
    case DPU_IF_LARGE: return (outcome->a | outcome->b) > UINT8_MAX;
    default: return !(outcome->carried_into >> (5 + condition - DPU_IF_NC5) & 1);
    }
    /* clang-format on */
}

/* It is not established whether `small` and `large` look at bits 16 to 31. True if that matters. */
SIM_INLINE bool sim_is_uncertain(dpu_condition condition, const sim_outcome *outcome)
{
    uint32_t both = outcome->a | outcome->b;
    return (condition == DPU_IF_SMALL || condition == DPU_IF_LARGE) && SIM_UH(both) == 0 && both > UINT8_MAX;
}

/* The bytes that a load or store moves; 0 for any other opcode. */
SIM_INLINE uint32_t sim_access_bytes(unsigned opcode)
{
    /* clang-format off */
    switch (opcode) {
    case DPU_LBU: case DPU_LBS: case DPU_SB: case DPU_SB_ID: return 1;
    case DPU_LHU: case DPU_LHS: case DPU_SH: case DPU_SH_ID: return 2;
    case DPU_LW: case DPU_SW: case DPU_SW_ID: return 4;
    case DPU_LD: case DPU_SD: case DPU_SD_ID: return 8;
    default: return 0;
    }
    /* clang-format on */
}

/* Writes a result to rc, or to the pair that rc begins. */
SIM_INLINE void sim_deliver(uint32_t *rc, dpu_extension extension, uint32_t result)
{
    if (extension == DPU_PLAIN) {
        rc[0] = result;
        return;
    }
    rc[0] = extension == DPU_SIGNED ? (uint32_t)((int32_t)result >> 31) : 0;
    rc[1] = result;
}

#endif
