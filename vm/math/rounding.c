/* The functions that IEEE 754 defines exactly. A cpu has instructions for most, or else its C library does.
 */
#include "vm/math/doubles.h"

double vm_math_IEEEremainder(double x, double y)
{
    double unit = size_of(y);
    if (!(size_of(x) < INFINITE && unit > 0))
        return NOT_A_NUMBER;
    double rest = unit < 0x1p1023 ? __builtin_fmod(size_of(x), unit + unit) : size_of(x);
    /* Doubling is exact, or overflows only where the comparison holds anyway. */
    if (rest + rest > unit) {
        rest -= unit;
        if (rest + rest >= unit)
            rest -= unit;
    }
    return negate_if(bits_of(x), rest);
}

#if HAS_FLOATING_POINT

double vm_math_floor(double x)
{
    return __builtin_floor(x);
}

double vm_math_ceil(double x)
{
    return __builtin_ceil(x);
}

double vm_math_rint(double x)
{
    return __builtin_rint(x);
}

double vm_math_fma(double left, double right, double addend)
{
    return __builtin_fma(left, right, addend);
}

#else

double vm_math_floor(double x)
{
    double whole = whole_part(x);
    return bits_of(x) & SIGN_BIT && bits_of(whole) != bits_of(x) ? whole - 1 : whole;
}

double vm_math_ceil(double x)
{
    return -vm_math_floor(-x);
}

double vm_math_rint(double x)
{
    return size_of(x) < 0x1p52 ? with_sign_of((size_of(x) + 0x1p52) - 0x1p52, x) : x;
}

__extension__ typedef unsigned _BitInt(128) wide;

enum { WIDE_BITS = 128, LEAST_EXPONENT = 1 - EXPONENT_BIAS - FRACTION_BITS };

/* For a finite value that is not zero: 53 bits, and the exponent of the last. */
static uint64_t significand_of(double value, int32_t *exponent)
{
    int32_t field = (int32_t)exponent_field(value);
    uint64_t bits = (bits_of(value) & FRACTION_MASK) | (field ? FRACTION_MASK + 1 : 0);
    int32_t shift = __builtin_clzll(bits) - (63 - FRACTION_BITS);
    *exponent = LEAST_EXPONENT + (field ? field - 1 : 0) - shift;
    return bits << shift;
}

/* Whatever is shifted out leaves a 1 in the lowest bit, which is all that rounding needs to know of it. */
__attribute__((noinline)) static wide shift_right_sticky(wide value, int32_t distance)
{
    for (; distance >= 32; distance -= 32)
        value = value >> 32 | ((uint32_t)value != 0);
    for (; distance > 0; distance--)
        value = value >> 1 | (value & 1);
    return value;
}

/* value * 2^exponent, for a value that is not zero. */
static double round_wide(wide value, int32_t exponent)
{
    for (; !(value >> (FRACTION_BITS + 2)); exponent--)
        value <<= 1;
    uint64_t high = (uint64_t)(value >> 64);
    int32_t length = high ? WIDE_BITS - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)value);
    int32_t last = exponent + length - (FRACTION_BITS + 1);
    last = last < LEAST_EXPONENT ? LEAST_EXPONENT : last;
    if (last > EXPONENT_BIAS - FRACTION_BITS)
        return INFINITE;
    uint64_t quarters = (uint64_t)shift_right_sticky(value, last - exponent - 2);
    uint64_t rounded = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return from_bits(((uint64_t)(last - LEAST_EXPONENT) << FRACTION_BITS) + rounded);
}

static bool is_finite_and_not_zero(double value)
{
    return bits_of(size_of(value)) - 1 < bits_of(INFINITE) - 1;
}

/* Both terms start two bits below the top of 128, and the one with the lesser exponent moves down. */
double vm_math_fma(double left, double right, double addend)
{
    enum { PRODUCT_SHIFT = 20, ADDEND_SHIFT = 73 };
    if (!is_finite_and_not_zero(left) || !is_finite_and_not_zero(right))
        return left * right + addend;
    if (!is_finite_and_not_zero(addend))
        return addend == 0 ? left * right : addend;
    int32_t left_exponent, right_exponent, term_exponent;
    wide product = (wide)significand_of(left, &left_exponent) * significand_of(right, &right_exponent);
    wide term = (wide)significand_of(addend, &term_exponent) << ADDEND_SHIFT;
    int32_t exponent = left_exponent + right_exponent - PRODUCT_SHIFT;
    int32_t distance = term_exponent - ADDEND_SHIFT - exponent;
    product = shift_right_sticky(product << PRODUCT_SHIFT, distance);
    term = shift_right_sticky(term, -distance);
    uint64_t sign = bits_of(left) ^ bits_of(right);
    wide sum = (sign ^ bits_of(addend)) & SIGN_BIT ? product - term : product + term;
    if (sum >> (WIDE_BITS - 1)) {
        sum = -sum;
        sign = ~sign;
    }
    return sum ? negate_if(sign, round_wide(sum, distance > 0 ? exponent + distance : exponent)) : 0;
}

#endif
