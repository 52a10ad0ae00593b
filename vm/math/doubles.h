/*
 * The parts of a double, for the functions of this folder.
 *
 * LLVM vectorises a loop around one of those functions by computing all of its paths and choosing among the
 * results. So they have no loop, table or switch, their cases share as much as they can, and their whole
 * numbers are doubles or 64-bit integers, which fill a vector as the operand does.
 */
#ifndef SITU_VM_MATH_DOUBLES_H
#define SITU_VM_MATH_DOUBLES_H

#include <stdbool.h>
#include <stdint.h>

#include "vm/math/functions.h"

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect((condition), 0)

#define INFINITE __builtin_inf()
#define NOT_A_NUMBER __builtin_nan("")
#define LEAST_NORMAL 0x1p-1022
#define SIGN_BIT (UINT64_C(1) << 63)
#define FRACTION_MASK ((UINT64_C(1) << FRACTION_BITS) - 1)

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, HIGH_FRACTION_MASK = 0xfffff };

/* A number as a sum, whose second term makes up for what the first has lost or left out. */
typedef struct {
    double head, tail;
} double_sum;

/* A multiple of the head by up to 2^20 is exact. */
static const double_sum ln2 = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
static const double inverse_ln2 = 0x1.71547652b82fep0;
static const double_sum half_pi = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};

INLINE uint64_t bits_of(double value)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE double from_bits(uint64_t bits)
{
    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE double size_of(double value)
{
    return __builtin_fabs(value);
}

INLINE double with_sign_of(double size, double model)
{
    return __builtin_copysign(size, model);
}

INLINE double negate_if(uint64_t sign_bit, double value)
{
    return from_bits(bits_of(value) ^ (sign_bit & SIGN_BIT));
}

/* The sign, the exponent and the first 20 bits of the fraction. */
INLINE uint64_t high_word(double value)
{
    return bits_of(value) >> 32;
}

INLINE double from_high_word(uint64_t word)
{
    return from_bits(word << 32);
}

/* The product of two such numbers is exact. */
INLINE double shortened(double value)
{
    return from_high_word(high_word(value));
}

INLINE uint64_t exponent_field(double value)
{
    return bits_of(size_of(value)) >> FRACTION_BITS;
}

/* The exponent for which that field stands. */
INLINE double exponent_in(uint64_t field)
{
    return from_bits(bits_of(0x1p52) | field) - (0x1p52 + EXPONENT_BIAS);
}

/* The low bits of the result are those of the whole number, which is less than 2^51 in size. */
INLINE uint64_t low_bits(double whole)
{
    return bits_of(whole + 0x1.8p52);
}

/* Both the value and the result must be normal. */
INLINE double add_to_exponent(double value, double whole)
{
    return from_bits(bits_of(value) + (low_bits(whole) << FRACTION_BITS));
}

#ifdef __riscv_float_abi_soft
#define HAS_FLOATING_POINT 0

/* A DPU pays for each operation, and nothing for a jump. */
#define EITHER(condition, first, second) ((condition) ? (first) : (second))

INLINE double whole_part(double value)
{
    int32_t exponent = (int32_t)exponent_field(value) - EXPONENT_BIAS;
    if (exponent >= FRACTION_BITS)
        return value;
    return from_bits(bits_of(value) & (exponent < 0 ? SIGN_BIT : ~(FRACTION_MASK >> exponent)));
}
#else
#define HAS_FLOATING_POINT 1

/* For a condition that a cpu cannot predict: it is faster to compute both values. */
INLINE double EITHER(bool condition, double first, double second)
{
    return __builtin_unpredictable(condition) ? first : second;
}

INLINE double whole_part(double value)
{
    return __builtin_trunc(value);
}
#endif

/* For a value between 1/2 and 2. The result may be subnormal, and is then rounded once. */
INLINE double times_power_of_two(double value, double whole)
{
    if (!HAS_FLOATING_POINT && whole >= -1021)
        return add_to_exponent(value, whole);
    double margin = with_sign_of(64, whole);
    return value * add_to_exponent(1, whole - margin) * add_to_exponent(1, margin);
}

/* For a rest of at most ln(2) / 2 in size, the c for which exp(rest) = 1 + rest + rest * c / (2 - c). */
INLINE double exponential_term(double rest)
{
    double square = rest * rest;
    double series = -0x1.bbd41c5d26bf1p-20 + square * 0x1.6376972bea4d0p-25;
    series = 0x1.1566aaf25de2cp-14 + square * series;
    series = -0x1.6c16c16bebd93p-9 + square * series;
    return rest - square * (0x1.555555555553ep-3 + square * series);
}

#endif
