/* Multiplication and division of 32-bit words. */
#include "vm/dpu/arithmetic/libcalls.h"

uint32_t word_multiply(uint32_t left, uint32_t right) LIBCALL(__mulsi3);
int32_t word_divide(int32_t dividend, int32_t divisor) LIBCALL(__divsi3);
int32_t word_remainder(int32_t dividend, int32_t divisor) LIBCALL(__modsi3);
uint32_t word_divide_unsigned(uint32_t dividend, uint32_t divisor) LIBCALL(__udivsi3);
uint32_t word_remainder_unsigned(uint32_t dividend, uint32_t divisor) LIBCALL(__umodsi3);

static inline uint64_t multiply(uint32_t left, uint32_t right)
{
    uint64_t product = 0;
    uint64_t addend = left < right ? right : left;
    for (uint32_t rest = left < right ? left : right; rest; rest >>= 1, addend <<= 1)
        product += rest & 1 ? addend : 0;
    return product;
}

uint32_t word_multiply(uint32_t left, uint32_t right)
{
    return (uint32_t)multiply(left, right);
}

uint64_t word_multiply_wide(uint32_t left, uint32_t right)
{
    return multiply(left, right);
}

static inline uint32_t divide(uint32_t *rest, uint32_t divisor)
{
    uint32_t quotient = 0;
    for (int step = __builtin_clz(divisor) - __builtin_clz(*rest | 1); step >= 0; step--) {
        quotient <<= 1;
        if (*rest >= divisor << step) {
            *rest -= divisor << step;
            quotient++;
        }
    }
    return quotient;
}

static inline uint32_t with_sign_of(uint32_t value, int32_t sign)
{
    return sign < 0 ? -value : value;
}

uint32_t word_divide_unsigned(uint32_t dividend, uint32_t divisor)
{
    return divide(&dividend, divisor);
}

uint32_t word_remainder_unsigned(uint32_t dividend, uint32_t divisor)
{
    divide(&dividend, divisor);
    return dividend;
}

int32_t word_divide(int32_t dividend, int32_t divisor)
{
    uint32_t rest = with_sign_of(dividend, dividend);
    return (int32_t)with_sign_of(divide(&rest, with_sign_of(divisor, divisor)), dividend ^ divisor);
}

int32_t word_remainder(int32_t dividend, int32_t divisor)
{
    uint32_t rest = with_sign_of(dividend, dividend);
    divide(&rest, with_sign_of(divisor, divisor));
    return (int32_t)with_sign_of(rest, dividend);
}
