/* IEEE 754 binary32. */
#include "vm/dpu/arithmetic/libcalls.h"

typedef uint32_t bits;
enum { FRACTION_BITS = 23 };
#define NAMED(operation) float_##operation

/* The upper half of the product. Its lowest bit is set if the lower half is not zero. */
static inline bits multiply_high(bits left, bits right)
{
    uint64_t product = word_multiply_wide(left, right);
    return product >> 32 | ((uint32_t)product != 0);
}

#include "vm/dpu/arithmetic/comparisons.h"
#include "vm/dpu/arithmetic/conversions.h"
#include "vm/dpu/arithmetic/operations.h"

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_EXPONENT_BITS = 11, DOUBLE_BIAS = 1023, DOUBLE_TOP_EXPONENT = 2047 };

__attribute__((noinline)) bits float_add(bits left, bits right)
{
    return add_any(left, right);
}

uint64_t double_from_float(bits value)
{
    uint64_t sign = (uint64_t)sign_of(value) << 32;
    if (!magnitude_of(value))
        return sign;
    parts number = unpack(RARELY(is_nan(value)) ? value | quiet_bit : value);
    uint64_t exponent =
        number.exponent == TOP_EXPONENT ? DOUBLE_TOP_EXPONENT : number.exponent - BIAS + DOUBLE_BIAS;
    return sign | exponent << DOUBLE_FRACTION_BITS |
           (uint64_t)(number.significand << 1) << (DOUBLE_FRACTION_BITS - WIDTH);
}

bits float_from_double(uint64_t value)
{
    bits sign = sign_of(value >> 32);
    int32_t exponent = (int32_t)(value >> DOUBLE_FRACTION_BITS) & DOUBLE_TOP_EXPONENT;
    uint64_t significand = value << DOUBLE_EXPONENT_BITS | (uint64_t)1 << 63;
    if (RARELY(exponent == DOUBLE_TOP_EXPONENT && significand << 1))
        return sign | infinity | quiet_bit | (bits)(significand >> (32 + EXPONENT_BITS));
    /* A zero or subnormal double, even with this leading one, is far too small to round up. */
    return round_and_pack(sign, (parts){narrow_sticky(significand), exponent - DOUBLE_BIAS + BIAS});
}
