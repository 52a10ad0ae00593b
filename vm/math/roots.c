/* Square roots, cube roots and hypotenuses. */
#include "vm/math/doubles.h"

double vm_math_sqrt(double x)
{
    return __builtin_sqrt(x);
}

/* A third of the exponent gives 5 bits, a rational function 23, and one step of Newton's method the rest. */
double vm_math_cbrt(double x)
{
    double size = size_of(x);
    if (RARELY(!(size > 0 && size < INFINITE)))
        return x;
    bool is_subnormal = RARELY(size < LEAST_NORMAL);
    uint32_t third = (uint32_t)high_word(is_subnormal ? size * 0x1p54 : size) / 3;
    double root = from_high_word(third + (is_subnormal ? 696219795 : 715094163));
    if (is_subnormal)
        root = from_bits(bits_of(root) | (uint32_t)bits_of(size * 0x1p54));
    double term = 0x1.15f15f15f15f1p-1 + root * root / size * root;
    root *= 0x1.6db6db6db6db7p-2 +
            0x1.9b6db6db6db6ep0 / (term + 0x1.6a0ea0ea0ea0fp0 + -0x1.691de2532c834p-1 / term);
    root = from_high_word(high_word(root) + 1);
    double other = size / (root * root);
    return with_sign_of(root + root * ((other - root) / ((root + root) + other)), x);
}

/* The squares are made of short heads, which multiply exactly, and corrections. */
INLINE double sum_of_squares(double large, double small, uint64_t large_word, uint64_t small_word)
{
    double difference = large - small;
    double head = from_high_word(large_word);
    double twice_head = from_high_word(large_word + HIGH_FRACTION_MASK + 1);
    double small_head = from_high_word(small_word);
    return EITHER(difference > small, head * head + (small * small + (large - head) * (large + head)),
                  twice_head * small_head +
                      (difference * difference +
                       (twice_head * (small - small_head) + ((large + large) - twice_head) * small)));
}

double vm_math_hypot(double x, double y)
{
    double large = EITHER(size_of(x) < size_of(y), size_of(y), size_of(x));
    double small = EITHER(size_of(x) < size_of(y), size_of(x), size_of(y));
    if (RARELY(large == INFINITE || small == INFINITE))
        return INFINITE;
    if (RARELY(__builtin_isunordered(x, y) || small == 0 || high_word(large) - high_word(small) > 60 << 20))
        return large + small;

    /* The squares must stay in range. Beside a subnormal, fdlibm takes the heads from before the scaling. */
    bool is_subnormal = small < LEAST_NORMAL;
    double scale = large >= 0x1.00001p500 ? 0x1p-600
                   : is_subnormal         ? 0x1p1022
                   : small < 0x1p-500     ? 0x1p600
                                          : 1;
    double sum = sum_of_squares(large * scale, small * scale, high_word(is_subnormal ? large : large * scale),
                                high_word(is_subnormal ? small : small * scale));
    return __builtin_sqrt(sum) * from_bits(2 * bits_of(1) - bits_of(scale));
}
