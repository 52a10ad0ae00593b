/*
 * exp(x) is 2^k * exp(r), where x = k * ln(2) + r and r is small enough for a short rational function. The
 * hyperbolic functions are made of exp, or of expm1 where a difference would cancel.
 */
#include "vm/math/doubles.h"

static const double greatest_argument = 0x1.62e42fefa39efp9;
static const double least_argument = -0x1.74910d52d3051p9;
static const double about_half_ln2 = 0x1.62e43p-2;

/* From here on, exp(-x) is lost beside exp(x). */
static const double one_sided = 22;

INLINE double count_doublings(double x)
{
    return EITHER(size_of(x) < about_half_ln2, 0, whole_part(inverse_ln2 * x + with_sign_of(0.5, x)));
}

double vm_math_exp(double x)
{
    if (RARELY(!(x >= least_argument && x <= greatest_argument)))
        return x < 0 ? 0 : x + INFINITE;
    if (RARELY(size_of(x) < 0x1p-28))
        return 1 + x;
    double doublings = count_doublings(x);
    double high = x - doublings * ln2.head;
    double low = doublings * ln2.tail;
    double rest = high - low;
    double term = exponential_term(rest);
    return times_power_of_two(1 - ((low - rest * term / (2 - term)) - high), doublings);
}

/* The e for which expm1(rest + lost) = rest - e. */
INLINE double expm1_shortfall(double rest, double lost)
{
    double half = 0.5 * rest;
    double half_square = rest * half;
    double series = 0x1.0cfca86e65239p-18 + half_square * -0x1.afdb76e09c32dp-23;
    series = -0x1.4ce199eaadbb7p-14 + half_square * series;
    series = 0x1.a01a019fe5585p-10 + half_square * series;
    series = -0x1.11111111110f4p-5 + half_square * series;
    series = 1 + half_square * series;
    double divisor = 3 - series * half;
    double ratio = half_square * ((series - divisor) / (6 - rest * divisor));
    return (rest * (ratio - lost) - lost) - half_square;
}

/* 2^doublings * (1 + rest - shortfall) - 1. The 1 is taken away where that loses least. */
INLINE double expm1_from_parts(double doublings, double rest, double shortfall)
{
    double difference = rest - shortfall;
    double unit = add_to_exponent(1, -doublings);
    double doubled_once = EITHER(rest < -0.25, -2 * (shortfall - (rest + 0.5)), 1 + 2 * difference);
    double near =
        EITHER(doublings == 0, difference, EITHER(doublings < 0, 0.5 * difference - 0.5, doubled_once));
    double reduced = EITHER(doublings < 20, (1 - unit) + difference, (rest - (shortfall + unit)) + 1);
    bool subtracts_last = (doublings < 0) | (doublings > 56);
    double scaled = add_to_exponent(EITHER(subtracts_last, 1 + difference, reduced), doublings);
    return EITHER(size_of(doublings) < 2, near, EITHER(subtracts_last, scaled - 1, scaled));
}

double vm_math_expm1(double x)
{
    if (RARELY(!(x > -0x1.3687ap5 && x <= greatest_argument)))
        return x < 0 ? -1 : x + INFINITE;
    if (RARELY(size_of(x) < 0x1p-54))
        return x;
    double doublings = count_doublings(x);
    double high = x - doublings * ln2.head;
    double low = doublings * ln2.tail;
    double rest = high - low;
    return expm1_from_parts(doublings, rest, expm1_shortfall(rest, (high - rest) - low));
}

/* Near the end of the range exp(size) overflows, although half of it does not. */
INLINE bool needs_two_factors(double size)
{
    return size >= 0x1.62e42p9;
}

INLINE double exp_or_its_root(double size)
{
    return vm_math_exp(needs_two_factors(size) ? 0.5 * size : size);
}

INLINE double half_exp(double size, double factor)
{
    return needs_two_factors(size) ? 0.5 * factor * factor : 0.5 * factor;
}

double vm_math_sinh(double x)
{
    double size = size_of(x);
    if (RARELY(size < 0x1p-28))
        return x;
    if (RARELY(!(size < one_sided)))
        return with_sign_of(half_exp(size, exp_or_its_root(size)), x);
    double grown = vm_math_expm1(size);
    double ratio = EITHER(size < 1, grown * grown, grown) / (grown + 1);
    return with_sign_of(0.5, x) * EITHER(size < 1, 2 * grown - ratio, grown + ratio);
}

double vm_math_cosh(double x)
{
    double size = size_of(x);
    if (size < about_half_ln2) {
        double grown = vm_math_expm1(size);
        double whole = 1 + grown;
        return 1 + grown * grown / (whole + whole);
    }
    double factor = exp_or_its_root(size);
    return size < one_sided ? 0.5 * factor + 0.5 / factor : half_exp(size, factor);
}

double vm_math_tanh(double x)
{
    double size = size_of(x);
    if (size >= one_sided)
        return with_sign_of(1, x);
    double grown = vm_math_expm1(EITHER(size < 1, -2, 2) * size);
    double ratio = EITHER(size < 1, -grown, 2) / (grown + 2);
    return with_sign_of(EITHER(size < 1, ratio, 1 - ratio), x);
}
