/* 64-bit integers, in terms of 32-bit words. */
#include "vm/dpu/arithmetic/libcalls.h"

typedef struct {
    uint64_t quotient;
    uint64_t remainder;
} division;

/* A divisor below 2^31 leaves a remainder that can be doubled within one word. */
static inline division divide_by_word(uint64_t dividend, uint32_t divisor)
{
    uint32_t high = dividend >> 32;
    uint32_t rest = high;
    uint32_t high_quotient = 0;
    if (high >= divisor) {
        high_quotient = high / divisor;
        rest = high % divisor;
    }
    /* The quotient's bits come in on the right as the dividend's go out on the left. */
    uint32_t low = dividend;
#pragma clang loop unroll_count(4)
    for (int step = 0; step < 32; step++) {
        rest = rest << 1 | low >> 31;
        low <<= 1;
        if (rest >= divisor) {
            rest -= divisor;
            low++;
        }
    }
    return (division){(uint64_t)high_quotient << 32 | low, rest};
}

static inline division divide_by_long(uint64_t dividend, uint64_t divisor)
{
    int steps = __builtin_clzll(divisor) - __builtin_clzll(dividend);
    uint64_t quotient = 0;
    for (divisor <<= steps; steps >= 0; steps--, divisor >>= 1) {
        quotient <<= 1;
        if (dividend >= divisor) {
            dividend -= divisor;
            quotient |= 1;
        }
    }
    return (division){quotient, dividend};
}

static inline __attribute__((always_inline)) division divide(uint64_t dividend, uint64_t divisor)
{
    if (dividend < divisor)
        return (division){0, dividend};
    if (dividend <= UINT32_MAX)
        return (division){(uint32_t)dividend / (uint32_t)divisor, (uint32_t)dividend % (uint32_t)divisor};
    return divisor <= INT32_MAX ? divide_by_word(dividend, divisor) : divide_by_long(dividend, divisor);
}

__attribute__((noinline)) uint64_t long_divide_unsigned(uint64_t dividend, uint64_t divisor)
{
    return divide(dividend, divisor).quotient;
}

__attribute__((noinline)) uint64_t long_remainder_unsigned(uint64_t dividend, uint64_t divisor)
{
    return divide(dividend, divisor).remainder;
}

static inline uint64_t with_sign_of(uint64_t value, int64_t sign)
{
    return sign < 0 ? -value : value;
}

int64_t long_divide(int64_t dividend, int64_t divisor)
{
    uint64_t size = long_divide_unsigned(with_sign_of(dividend, dividend), with_sign_of(divisor, divisor));
    return (int64_t)with_sign_of(size, dividend ^ divisor);
}

int64_t long_remainder(int64_t dividend, int64_t divisor)
{
    uint64_t size = long_remainder_unsigned(with_sign_of(dividend, dividend), with_sign_of(divisor, divisor));
    return (int64_t)with_sign_of(size, dividend);
}

/* LLVM calls these only from code that is optimised for size, which this file must therefore not be. */
uint64_t long_shift_left(uint64_t value, uint32_t count)
{
    return value << count;
}

int64_t long_shift_right(int64_t value, uint32_t count)
{
    return value >> count;
}

uint64_t long_shift_right_unsigned(uint64_t value, uint32_t count)
{
    return value >> count;
}
