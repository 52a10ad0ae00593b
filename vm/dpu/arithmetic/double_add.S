/*
 * a1:a0 += a3:a2, as add_any in operations.h does it, in a third of the instructions. It leaves to that
 * routine every sum that might not be a normal number.
 */
#include "vm/dpu/context.h"

/* With the leading one in bit 62. */
#define SIGNIFICAND(high, low, from_high, from_low) \
    dpu.lslx t0, from_low, 10; dpu.lsl low, from_low, 10; dpu.lsl_add high, t0, from_high, 10; \
    dpu.and high, high, 0x3fffffff; dpu.or high, high, 0x40000000

    .text

FUNCTION(__adddf3)
    /* The larger magnitude goes to d0. */
    dpu.lsl a4, a1, 1
    dpu.lsl a5, a3, 1
    dpu.sub zero, a0, a2
    dpu.subc zero, a4, a5, geu, .Lordered
    dpu.movd d6, d0
    dpu.movd d0, d2
    dpu.movd d2, d6
    dpu.swapd d4, d4
.Lordered:
    /* Its exponent must be from 62 to 2045. A zero or subnormal is then too far away to matter. */
    dpu.lsr a4, a4, 21
    dpu.add t0, a4, 2
    dpu.and zero, t0, 0x7c0, z, .Lextreme
    dpu.lsr a5, a5, 21
    dpu.sub a5, a4, a5
    dpu.sub zero, a5, 54, gtu, .Ldone
    dpu.xor t2, a1, a3
    SIGNIFICAND(a7, a6, a1, a0)
    SIGNIFICAND(a3, a2, a3, a2)

    /* Shifts d2 right by a5. What falls off goes to t0. */
    dpu.lsrx t1, a3, a5, sh32, .Lfar
    dpu.lsrx t0, a2, a5
    dpu.lsr a2, a2, a5
    dpu.or a2, a2, t1
    dpu.lsr a3, a3, a5
.Laligned:
    dpu.or t0, t0, 0, nz
    dpu.or a2, a2, t0
    dpu.lsr a1, a1, 20
    dpu.or zero, t2, 0, mi, .Lsubtract
    dpu.add a6, a6, a2
    dpu.addc a7, a7, a3

    /* a1 holds the sign and the exponent. The leading one goes to bit 63, and later adds 1 to the exponent. */
.Lnormalize:
    dpu.clz t0, a7, max, .Lcancelled
    dpu.lslx t1, a6, t0
    dpu.lsl a7, a7, t0
    dpu.or a7, a7, t1
    dpu.lsl a6, a6, t0
    dpu.sub a1, a1, t0
    dpu.lsl a1, a1, 20
    dpu.lsr_add a1, a1, a7, 11
    dpu.lsrx a0, a7, 11
    dpu.lsr_add a0, a0, a6, 11

    /* Carries if the rest is more than a half, or is a half and the result odd. */
    dpu.and t0, a0, 1
    dpu.lsl_add t0, t0, a6, 21
    dpu.add t0, t0, 0x7fffffff
    dpu.addc a0, a0, 0
    dpu.addc a1, a1, 0
.Ldone:
    ret

.Lfar:
    dpu.or t0, a2, t1
    dpu.lsr a2, a3, a5
    dpu.or a3, zero, 0, true, .Laligned
.Lsubtract:
    dpu.sub a6, a6, a2
    dpu.subc a7, a7, a3, true, .Lnormalize
.Lcancelled:
    dpu.sub a1, a1, 32
    dpu.or a7, a6, 0
    dpu.or a6, zero, 0
    dpu.or zero, a7, 0, nz, .Lnormalize
    dpu.movd d0, d6, true, .Ldone
.Lextreme:
    tail vm_add_any_doubles
