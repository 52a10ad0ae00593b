/*
 * Multiplication, and division of 32-bit words, in the DPU's own instructions. A pair is high:low, so d0 is
 * a1:a0 and d2 is a3:a2. No divisor may be 0.
 */
#include "vm/dpu/context.h"

/* sum += a byte of left * a byte of right << shift */
#define ADD_PRODUCT(sum, bytes, left, right, shift) \
    dpu.mul_##bytes a7, left, right; dpu.lsl_add sum, sum, a7, shift

/* Of the low 16 bits of each. */
#define MULTIPLY_HALVES(product, left, right) \
    dpu.mul_ul_ul product, left, right; \
    ADD_PRODUCT(product, ul_uh, left, right, 8); \
    ADD_PRODUCT(product, uh_ul, left, right, 8); \
    ADD_PRODUCT(product, uh_uh, left, right, 16)

/* sum += the high half of left * the low half of right << 16 */
#define ADD_CROSS_PRODUCT(sum, left, right) \
    dpu.lsr a6, left, 16; \
    ADD_PRODUCT(sum, ul_ul, a6, right, 16); \
    ADD_PRODUCT(sum, ul_uh, a6, right, 24); \
    ADD_PRODUCT(sum, uh_ul, a6, right, 24)

#define MULTIPLY_WORDS(product, left, right) \
    MULTIPLY_HALVES(product, left, right); \
    ADD_CROSS_PRODUCT(product, left, right); \
    ADD_CROSS_PRODUCT(product, right, left)

/* a1:a0 = a0 * right. No sum of a product of halves and a half can overflow. */
#define MULTIPLY_WIDE(right) \
    dpu.lsr t0, a0, 16; dpu.lsr t1, right, 16; \
    MULTIPLY_HALVES(a6, a0, right); \
    MULTIPLY_HALVES(a3, t0, t1); \
    MULTIPLY_HALVES(a4, t0, right); \
    MULTIPLY_HALVES(a5, a0, t1); \
    dpu.lsr_add a4, a4, a6, 16; dpu.lsr_add a3, a3, a4, 16; \
    dpu.extuh a4, a4; dpu.add a5, a5, a4; dpu.lsr_add a1, a3, a5, 16; \
    dpu.extuh a6, a6; dpu.lsl_add a0, a6, a5, 16

#define MULTIPLY(bit) dpu.mul_step d0, a2, d0, bit, z, 2f
#define DIVIDE(bit) dpu.div_step d2, a1, d2, bit
#define REDUCE(bit) dpu.div_step d0, a2, d0, bit

#define STEPS_DOWN_TO_1(STEP) \
    STEP(31); STEP(30); STEP(29); STEP(28); STEP(27); STEP(26); STEP(25); STEP(24); \
    STEP(23); STEP(22); STEP(21); STEP(20); STEP(19); STEP(18); STEP(17); STEP(16); \
    STEP(15); STEP(14); STEP(13); STEP(12); STEP(11); STEP(10); STEP(9); STEP(8); \
    STEP(7); STEP(6); STEP(5); STEP(4); STEP(3); STEP(2); STEP(1)

/* a4 = minus the first step that a0 / a1 needs. Jumps instead if the divisor has more bits. */
#define COUNT_STEPS(too_large) dpu.clz a4, a0; dpu.clz a5, a1; dpu.sub a4, a4, a5, gtu, too_large

#define MAKE_POSITIVE(word) bgez word, 9f; neg word, word; 9:

/* Resident routines keep t2, and a return address in them is a plain place in IRAM. */
#define RETURN_NEGATED(routine) dpu.or t2, ra, 0; call routine; dpu.sub a0, 0, a0; dpu.call zero, t2, 0

    .section .text.resident

/* A step for each bit of the smaller factor, while that is quicker than the ten products of bytes. */
FUNCTION(__mulsi3)
    dpu.sub zero, a0, a1, geu, 1f
    dpu.swapd d0, d0
1:  dpu.or a2, a0, 0
    dpu.lsr a0, a1, 20, nz, 3f
    MULTIPLY(0); MULTIPLY(1); MULTIPLY(2); MULTIPLY(3); MULTIPLY(4)
    MULTIPLY(5); MULTIPLY(6); MULTIPLY(7); MULTIPLY(8); MULTIPLY(9)
    MULTIPLY(10); MULTIPLY(11); MULTIPLY(12); MULTIPLY(13); MULTIPLY(14)
    MULTIPLY(15); MULTIPLY(16); MULTIPLY(17); MULTIPLY(18); MULTIPLY(19)
2:  ret
3:  MULTIPLY_WORDS(a0, a2, a1)
    ret

FUNCTION(__udivsi3)
    dpu.or.u d2, a0, 0
    COUNT_STEPS(1f)
    dpu.call zero, a4, .Llast_quotient_step
    STEPS_DOWN_TO_1(DIVIDE)
.Llast_quotient_step:
    DIVIDE(0)
1:  dpu.or a0, a3, 0
    ret

FUNCTION(__umodsi3)
    COUNT_STEPS(1f)
    dpu.or a2, a1, 0
    dpu.call zero, a4, .Llast_remainder_step
    STEPS_DOWN_TO_1(REDUCE)
.Llast_remainder_step:
    REDUCE(0)
1:  ret

FUNCTION(__divsi3)
    dpu.or zero, a0, a1, mi, 2f
1:  tail __udivsi3
2:  xor a2, a0, a1
    MAKE_POSITIVE(a0)
    MAKE_POSITIVE(a1)
    bgez a2, 1b
    RETURN_NEGATED(__udivsi3)

FUNCTION(__modsi3)
    MAKE_POSITIVE(a1)
    bltz a0, 1f
    tail __umodsi3
1:  neg a0, a0
    RETURN_NEGATED(__umodsi3)

    .text

FUNCTION(vm_multiply_wide)
    MULTIPLY_WIDE(a1)
    ret

FUNCTION(__muldi3)
    dpu.or t2, a1, 0, z, 1f
    MULTIPLY_WORDS(t2, a1, a2)
1:  dpu.or zero, a3, 0, z, 2f
    MULTIPLY_WORDS(t0, a0, a3)
    dpu.add t2, t2, t0
2:  MULTIPLY_WIDE(a2)
    dpu.add a1, a1, t2
    ret
