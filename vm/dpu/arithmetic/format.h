/*
 * An IEEE 754 binary format, taken apart and put together. The file that includes this first defines the
 * unsigned type `bits` and FRACTION_BITS.
 */
#ifndef SITU_VM_DPU_ARITHMETIC_FORMAT_H
#define SITU_VM_DPU_ARITHMETIC_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect((condition), 0)

enum {
    WIDTH = sizeof(bits) * 8,
    EXPONENT_BITS = WIDTH - 1 - FRACTION_BITS,
    TOP_EXPONENT = (1 << EXPONENT_BITS) - 1,
    BIAS = TOP_EXPONENT / 2,
};

static const bits top_bit = (bits)1 << (WIDTH - 1);
static const bits infinity = (bits)TOP_EXPONENT << FRACTION_BITS;
static const bits quiet_bit = (bits)1 << (FRACTION_BITS - 1);

/* A number that is finite and not zero. The significand's leading one is its top bit. */
typedef struct {
    bits significand;
    int32_t exponent; /* biased */
} parts;

INLINE int leading_zeros(bits value)
{
    return WIDTH == 32 ? __builtin_clz((uint32_t)value) : __builtin_clzll(value);
}

INLINE bits sign_of(bits value)
{
    return value & top_bit;
}

INLINE bits magnitude_of(bits value)
{
    return value & ~top_bit;
}

INLINE int32_t exponent_of(bits value)
{
    return (int32_t)(value >> FRACTION_BITS) & TOP_EXPONENT;
}

INLINE bool is_nan(bits value)
{
    return magnitude_of(value) > infinity;
}

INLINE bool is_finite_and_not_zero(bits value)
{
    return exponent_of(value) != TOP_EXPONENT && magnitude_of(value) != 0;
}

/* Java leaves the bits of a NaN open. These are the ones that x86-64 gives. */
INLINE bits nan_from(bits left, bits right)
{
    if (is_nan(left))
        return left | quiet_bit;
    return (is_nan(right) ? right : top_bit | infinity) | quiet_bit;
}

/* Any one that falls off sets the lowest bit, which is all that rounding needs to know of it. */
INLINE bits shift_right_sticky(bits value, uint32_t count)
{
    return value >> count | (value << 1 << (WIDTH - 1 - count) != 0);
}

INLINE parts normalize(bits significand, int32_t exponent)
{
    int zeros = leading_zeros(significand);
    return (parts){significand << zeros, exponent - zeros};
}

INLINE parts unpack(bits value)
{
    if (RARELY(exponent_of(value) == 0))
        return normalize(magnitude_of(value), EXPONENT_BITS + 1);
    return (parts){value << EXPONENT_BITS | top_bit, exponent_of(value)};
}

/* The leading one, and a carry from rounding, add themselves to the exponent. */
INLINE bits round_in_range(bits sign, parts number)
{
    bits cut = sign + ((bits)(number.exponent - 1) << FRACTION_BITS) + (number.significand >> EXPONENT_BITS);
    uint32_t rest = (uint32_t)number.significand << (32 - EXPONENT_BITS);
    return cut + ((rest | ((uint32_t)cut & 1)) > (uint32_t)1 << 31);
}

static __attribute__((noinline, cold)) bits round_out_of_range(bits sign, bits significand, int32_t exponent)
{
    if (exponent > 0)
        return sign | infinity;
    if (1 - exponent >= WIDTH)
        return sign;
    return round_in_range(sign, (parts){shift_right_sticky(significand, 1 - exponent), 1});
}

INLINE bits round_and_pack(bits sign, parts number)
{
    if (RARELY((uint32_t)(number.exponent - 1) >= TOP_EXPONENT - 1))
        return round_out_of_range(sign, number.significand, number.exponent);
    return round_in_range(sign, number);
}

#endif
