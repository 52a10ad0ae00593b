/*
 * The arithmetic of one format, defined for the file that includes this. Beside what format.h needs, that
 * file defines NAMED, which names a routine, and multiply_high. It makes its addition of add_any.
 *
 * A DPU has no floating point. Each routine deals with NaN, infinity and zero first, then works on the
 * significands as integers, and rounds once. Whatever is shifted out on the way leaves a 1 in the lowest bit,
 * which is all that rounding needs to know of it. Quotients and roots are found a bit at a time, as on paper.
 */
#ifndef SITU_VM_DPU_ARITHMETIC_OPERATIONS_H
#define SITU_VM_DPU_ARITHMETIC_OPERATIONS_H

#include "vm/dpu/arithmetic/format.h"
#include "vm/dpu/arithmetic/libcalls.h"

static __attribute__((noinline, cold)) bits add_unbounded(bits left, bits right)
{
    if (is_nan(left) || is_nan(right) || (left ^ right) == top_bit)
        return nan_from(left, right);
    return magnitude_of(left) == infinity ? left : right;
}

/* Below the least normal number the bits count units, so integer arithmetic is exact. */
INLINE bits add_subnormals(bits larger, bits smaller)
{
    if (!sign_of(larger ^ smaller))
        return larger + magnitude_of(smaller);
    return (larger ^ smaller) == top_bit ? 0 : larger - magnitude_of(smaller);
}

INLINE bits add_finite(bits larger, bits smaller)
{
    int32_t exponent = exponent_of(larger);
    uint32_t distance = exponent - exponent_of(smaller);
    /* The top bit is left free for a carry. */
    bits addend = (smaller << EXPONENT_BITS | top_bit) >> 1;
    if (RARELY(exponent_of(smaller) == 0)) {
        if (exponent == 0)
            return add_subnormals(larger, smaller);
        addend = magnitude_of(smaller) << (EXPONENT_BITS - 1);
        distance--;
    }
    if (distance > FRACTION_BITS + 2)
        return larger;
    addend = shift_right_sticky(addend, distance);
    bits sum = (larger << EXPONENT_BITS | top_bit) >> 1;
    sum = sign_of(larger ^ smaller) ? sum - addend : sum + addend;
    return sum ? round_and_pack(sign_of(larger), normalize(sum, exponent + 1)) : 0;
}

INLINE bits add_any(bits left, bits right)
{
    bool ordered = magnitude_of(left) >= magnitude_of(right);
    bits larger = ordered ? left : right;
    if (RARELY(exponent_of(larger) == TOP_EXPONENT))
        return add_unbounded(left, right);
    return add_finite(larger, ordered ? right : left);
}

bits NAMED(subtract)(bits left, bits right)
{
    return NAMED(add)(left, RARELY(is_nan(right)) ? right : right ^ top_bit);
}

bits NAMED(multiply)(bits left, bits right)
{
    bits sign = sign_of(left ^ right);
    if (RARELY(exponent_of(left) == TOP_EXPONENT || exponent_of(right) == TOP_EXPONENT)) {
        bool invalid = is_nan(left) || is_nan(right) || !magnitude_of(left) || !magnitude_of(right);
        return invalid ? nan_from(left, right) : sign | infinity;
    }
    if (!magnitude_of(left) || !magnitude_of(right))
        return sign;
    parts first = unpack(left);
    parts second = unpack(right);
    parts product = {multiply_high(first.significand, second.significand),
                     first.exponent + second.exponent - BIAS + 1};
    if (!(product.significand & top_bit))
        product = (parts){product.significand << 1, product.exponent - 1};
    return round_and_pack(sign, product);
}

INLINE bits divide_special(bits left, bits right)
{
    if (is_nan(left) || is_nan(right) || magnitude_of(left) == magnitude_of(right))
        return nan_from(left, right);
    return sign_of(left ^ right) | (magnitude_of(left) > magnitude_of(right) ? infinity : 0);
}

bits NAMED(divide)(bits left, bits right)
{
    if (RARELY(!is_finite_and_not_zero(left) || !is_finite_and_not_zero(right)))
        return divide_special(left, right);
    parts dividend = unpack(left);
    parts divisor = unpack(right);
    int32_t exponent = dividend.exponent - divisor.exponent + BIAS;
    bits rest = dividend.significand >> 1;
    bits unit = divisor.significand >> 1;
    if (rest < unit) {
        rest <<= 1;
        exponent--;
    }
    bits quotient = 0;
#pragma clang loop unroll(disable)
    for (int step = 0; step < FRACTION_BITS + 2; step++, rest <<= 1) {
        quotient <<= 1;
        if (rest >= unit) {
            rest -= unit;
            quotient |= 1;
        }
    }
    return round_and_pack(sign_of(left ^ right),
                          (parts){quotient << (EXPONENT_BITS - 1) | (rest != 0), exponent});
}

bits NAMED(remainder)(bits left, bits right)
{
    if (RARELY(exponent_of(left) == TOP_EXPONENT || is_nan(right) || !magnitude_of(right)))
        return nan_from(left, right);
    if (magnitude_of(left) < magnitude_of(right))
        return left;
    parts dividend = unpack(left);
    parts divisor = unpack(right);
    bits rest = dividend.significand >> 1;
    bits unit = divisor.significand >> 1;
    for (int32_t steps = dividend.exponent - divisor.exponent; steps >= 0; steps--)
        rest = (rest >= unit ? rest - unit : rest) << 1;
    return rest ? round_and_pack(sign_of(left), normalize(rest, divisor.exponent)) : sign_of(left);
}

bits NAMED(square_root)(bits value)
{
    if (!magnitude_of(value) || value == infinity)
        return value;
    if (RARELY(value > infinity))
        return nan_from(value, value);
    parts square = unpack(value);
    /* With an even power of two taken out, the rest is in [1, 4); it stays below 8, in three whole bits. */
    int32_t power = square.exponent - BIAS;
    bits rest = square.significand >> (2 - (power & 1));
    bits twice_root = 0;
    bits digit = top_bit >> 2;
#pragma clang loop unroll(disable)
    for (int step = 0; step < FRACTION_BITS + 2; step++, rest <<= 1, digit >>= 1) {
        bits trial = twice_root | digit;
        if (rest >= trial) {
            rest -= trial;
            twice_root |= digit << 1;
        }
    }
    return round_in_range(0, (parts){twice_root << 1 | (rest != 0), (power >> 1) + BIAS});
}

#endif
