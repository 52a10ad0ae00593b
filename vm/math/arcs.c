/*
 * The inverse trigonometric functions. Below 1/2, asin(x) is x plus x times a rational function of its
 * square. Above, it is pi / 2 - 2 * asin(sqrt((1 - x) / 2)). atan(x) is the known arc of a point nearby, plus
 * a polynomial in the tangent of the difference.
 */
#include "vm/math/doubles.h"

static const double_sum pi = {0x1.921fb54442d18p1, 0x1.1a62633145c07p-53};

/* asin(x) / x - 1 */
INLINE double arcsine_excess(double square)
{
    double above = 0x1.9efe07501b288p-11 + square * 0x1.23de10dfdf709p-15;
    above = -0x1.48228b5688f3bp-5 + square * above;
    above = 0x1.9c1550e884455p-3 + square * above;
    above = -0x1.4d61203eb6f7dp-2 + square * above;
    above = 0x1.5555555555555p-3 + square * above;
    double below = -0x1.6066c1b8d0159p-1 + square * 0x1.3b8c5b12e9282p-4;
    below = 0x1.02ae59c598ac8p1 + square * below;
    below = -0x1.33a271c8a2d4bp1 + square * below;
    return square * above / (1 + square * below);
}

INLINE double square_for_arcsine(double size)
{
    return EITHER(size < 0.5, size * size, (1 - size) * 0.5);
}

/* What the shortened root lacks. */
INLINE double tail_of_root(double square, double root)
{
    double head = shortened(root);
    return (square - head * head) / (root + head);
}

INLINE double arcsine_by_root(double size, double square, double excess)
{
    double root = __builtin_sqrt(square);
    double quarter_pi = 0.5 * half_pi.head;
    return EITHER(size >= 0x1.f3333p-1, half_pi.head - (2 * (root + root * excess) - half_pi.tail),
                  quarter_pi - ((2 * root * excess - (half_pi.tail - 2 * tail_of_root(square, root))) -
                                (quarter_pi - 2 * shortened(root))));
}

double vm_math_asin(double x)
{
    double size = size_of(x);
    if (RARELY(size < 0x1p-27))
        return x;
    double square = square_for_arcsine(size);
    double excess = arcsine_excess(square);
    return size < 0.5 ? x + x * excess : with_sign_of(arcsine_by_root(size, square, excess), x);
}

double vm_math_acos(double x)
{
    if (RARELY(x == 1))
        return 0;
    double square = square_for_arcsine(size_of(x));
    double excess = arcsine_excess(square);
    if (size_of(x) < 0.5)
        return half_pi.head - (x - (half_pi.tail - x * excess));
    double root = __builtin_sqrt(square);
    return EITHER(x < 0, pi.head - 2 * (root + (excess * root - half_pi.tail)),
                  2 * (shortened(root) + (excess * root + tail_of_root(square, root))));
}

/* x - atan(x) */
INLINE double arctangent_shortfall(double x)
{
    double square = x * x;
    double fourth = square * square;
    double even = 0x1.97b4b24760debp-5 + fourth * 0x1.0ad3ae322da11p-6;
    even = 0x1.10d66a0d03d51p-4 + fourth * even;
    even = 0x1.745cdc54c206ep-4 + fourth * even;
    even = 0x1.24924920083ffp-3 + fourth * even;
    even = square * (0x1.555555555550dp-2 + fourth * even);
    double odd = -0x1.dde2d52defd9ap-5 + fourth * -0x1.2b4442c6a6c2fp-5;
    odd = -0x1.3b0f2af749a6dp-4 + fourth * odd;
    odd = -0x1.c71c6fe231671p-4 + fourth * odd;
    odd = fourth * (-0x1.999999998ebc4p-3 + fourth * odd);
    return x * (even + odd);
}

/* Chooses by the point that is nearest to the size. */
INLINE double by_point(double size, double at_zero, double at_half, double at_one, double at_three_halves,
                       double at_infinity)
{
    double lower = EITHER(size < 0x1.cp-2, at_zero, EITHER(size < 0x1.6p-1, at_half, at_one));
    return EITHER(size < 0x1.3p0, lower, EITHER(size < 0x1.38p1, at_three_halves, at_infinity));
}

double vm_math_atan(double x)
{
    double size = size_of(x);
    if (RARELY(size < 0x1p-29))
        return x;
    double point = by_point(size, 0, 0.5, 1, 1.5, 0);
    bool is_beyond = size >= 0x1.38p1;
    double rest = EITHER(is_beyond, -1, size - point) / EITHER(is_beyond, size, 1 + point * size);
    double head =
        by_point(size, 0, 0x1.dac670561bb4fp-2, 0.5 * half_pi.head, 0x1.f730bd281f69bp-1, half_pi.head);
    double tail =
        by_point(size, 0, 0x1.a2b7f222f65e2p-56, 0.5 * half_pi.tail, 0x1.007887af0cbbdp-56, half_pi.tail);
    return with_sign_of(head - ((arctangent_shortfall(rest) - tail) - rest), x);
}

double vm_math_atan2(double y, double x)
{
    if (RARELY(__builtin_isunordered(x, y)))
        return x + y;
    double rise = size_of(y), run = size_of(x);
    bool is_left = bits_of(x) & SIGN_BIT;
    if (RARELY(rise == 0))
        return with_sign_of(is_left ? pi.head : 0, y);
    if (RARELY(rise == INFINITE && run == INFINITE))
        return with_sign_of(is_left ? 1.5 * half_pi.head : 0.5 * half_pi.head, y);
    if (RARELY(run == 0 || rise == INFINITE))
        return with_sign_of(half_pi.head, y);
    double arc = vm_math_atan(rise / run);
    return with_sign_of(EITHER(is_left, pi.head - (arc - pi.tail), arc), y);
}
