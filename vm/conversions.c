/* On the bits, so that a DPU needs no floating-point routine for these. */
#include "vm/memory.h"

enum { FLOAT_FRACTION_BITS = 23, FLOAT_BIAS = 127, DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

/* `fraction` holds the bits after the point at its top; the result has `width` bits. */
static int64_t to_integer(bool negative, int32_t exponent, uint64_t fraction, int32_t width)
{
    if (exponent < 0)
        return 0;
    uint64_t magnitude = (width == 32 ? INT32_MAX : INT64_MAX) + (uint64_t)negative;
    if (exponent < width - 1)
        magnitude = (UINT64_C(1) << 63 | fraction >> 1) >> (63 - exponent);
    return (int64_t)(negative ? -magnitude : magnitude);
}

static int64_t from_float(float value, int32_t width)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    uint32_t fraction = bits << (32 - FLOAT_FRACTION_BITS);
    int32_t exponent = (int32_t)(bits << 1 >> (FLOAT_FRACTION_BITS + 1)) - FLOAT_BIAS;
    bool is_nan = exponent > FLOAT_BIAS && fraction;
    return is_nan ? 0 : to_integer(bits >> 31, exponent, vm_pair(0, fraction), width);
}

static int64_t from_double(double value, int32_t width)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits << (64 - DOUBLE_FRACTION_BITS);
    int32_t exponent = (int32_t)(bits << 1 >> (DOUBLE_FRACTION_BITS + 1)) - DOUBLE_BIAS;
    bool is_nan = exponent > DOUBLE_BIAS && fraction;
    return is_nan ? 0 : to_integer(bits >> 63, exponent, fraction, width);
}

int32_t vm_float_to_int(float value)
{
    return (int32_t)from_float(value, 32);
}

int64_t vm_float_to_long(float value)
{
    return from_float(value, 64);
}

int32_t vm_double_to_int(double value)
{
    return (int32_t)from_double(value, 32);
}

int64_t vm_double_to_long(double value)
{
    return from_double(value, 64);
}
