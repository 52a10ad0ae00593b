/* Between integers and one format, defined for the file that includes this, as in operations.h. */
#ifndef SITU_VM_DPU_ARITHMETIC_CONVERSIONS_H
#define SITU_VM_DPU_ARITHMETIC_CONVERSIONS_H

#include "vm/dpu/arithmetic/format.h"
#include "vm/dpu/arithmetic/libcalls.h"

/* The significand's leading one is its top bit. */
INLINE bits narrow_sticky(uint64_t significand)
{
    return WIDTH == 64 ? significand : significand >> 32 | ((uint32_t)significand != 0);
}

INLINE bits from_word(bits sign, uint32_t size)
{
    if (!size)
        return 0;
    int zeros = __builtin_clz(size);
    return round_in_range(sign, (parts){(bits)(size << zeros) << (WIDTH - 32), BIAS + 31 - zeros});
}

INLINE bits from_long(bits sign, uint64_t size)
{
    if (!size)
        return 0;
    int zeros = __builtin_clzll(size);
    return round_in_range(sign, (parts){narrow_sticky(size << zeros), BIAS + 63 - zeros});
}

bits NAMED(from_int)(int32_t value)
{
    return from_word(value < 0 ? top_bit : 0, value < 0 ? -(uint32_t)value : (uint32_t)value);
}

bits NAMED(from_unsigned_int)(uint32_t value)
{
    return from_word(0, value);
}

bits NAMED(from_long)(int64_t value)
{
    return from_long(value < 0 ? top_bit : 0, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

bits NAMED(from_unsigned_long)(uint64_t value)
{
    return from_long(0, value);
}

/* The whole part of the magnitude, which is at least 1 and fits the result. */
INLINE uint32_t whole_word(bits value)
{
    return (uint32_t)((value << EXPONENT_BITS | top_bit) >> (WIDTH - 32)) >> (BIAS + 31 - exponent_of(value));
}

INLINE uint64_t whole_long(bits value)
{
    return (uint64_t)(value << EXPONENT_BITS | top_bit) << (64 - WIDTH) >> (BIAS + 63 - exponent_of(value));
}

int32_t NAMED(to_int)(bits value)
{
    if (exponent_of(value) < BIAS)
        return 0;
    if (RARELY(exponent_of(value) >= BIAS + 31))
        return is_nan(value) ? 0 : (sign_of(value) ? INT32_MIN : INT32_MAX);
    return sign_of(value) ? -(int32_t)whole_word(value) : (int32_t)whole_word(value);
}

int64_t NAMED(to_long)(bits value)
{
    if (exponent_of(value) < BIAS)
        return 0;
    if (RARELY(exponent_of(value) >= BIAS + 63))
        return is_nan(value) ? 0 : (sign_of(value) ? INT64_MIN : INT64_MAX);
    return sign_of(value) ? -(int64_t)whole_long(value) : (int64_t)whole_long(value);
}

uint32_t NAMED(to_unsigned_int)(bits value)
{
    return (uint32_t)(exponent_of(value) - BIAS) < 32 ? whole_word(value) : 0;
}

uint64_t NAMED(to_unsigned_long)(bits value)
{
    return (uint32_t)(exponent_of(value) - BIAS) < 64 ? whole_long(value) : 0;
}

#endif
