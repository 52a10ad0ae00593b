/*
 * The size of the angle is reduced by a multiple of pi / 2, to a rest that is kept as a sum. A polynomial
 * gives the sine, cosine or tangent of the rest, and the number of quarter turns says which is wanted, and
 * its sign.
 */
#include "vm/math/far_angles.h"

/* Below this, about pi / 4, an angle is its own rest. */
static const double least_reduced = 0x1.921fcp-1;

/* What is left of an angle, less what has still to be taken away. */
typedef struct {
    double left, owed;
} reduction;

/* pi / 2 is taken away 33 bits at a time, so that each product with the head is exact. */
INLINE reduction reduce_further(reduction before, double quarters, double_sum part)
{
    double taken = quarters * part.head;
    double left = before.left - taken;
    return (reduction){left, quarters * part.tail - ((before.left - left) - taken)};
}

INLINE int64_t cancelled_bits(double size, reduction step)
{
    return (int64_t)exponent_field(size) - (int64_t)exponent_field(step.left - step.owed);
}

INLINE reduced_angle reduce(double size)
{
    double quarters = EITHER(size < least_reduced, 0, whole_part(size * 0x1.45f306dc9c883p-1 + 0.5));
    double taken = quarters * 0x1.921fb544p0;
    reduction step = {size - taken, quarters * 0x1.0b4611a626331p-34};
    if (RARELY(cancelled_bits(size, step) > 16) && (quarters >= 32 || high_word(size) == high_word(taken))) {
        step = reduce_further(step, quarters, (double_sum){0x1.0b4611a6p-34, 0x1.3198a2e037073p-69});
        if (quarters > 1 && cancelled_bits(size, step) > 49)
            step = reduce_further(step, quarters, (double_sum){0x1.3198a2ep-69, 0x1.b839a252049c1p-104});
    }
    double head = step.left - step.owed;
    return (reduced_angle){low_bits(quarters), {head, (step.left - head) - step.owed}};
}

INLINE double sine_of_rest(double_sum rest, bool has_tail)
{
    static const double first_term = -0x1.5555555555549p-3;
    if (RARELY(size_of(rest.head) < 0x1p-27))
        return rest.head;
    double square = rest.head * rest.head;
    double cube = square * rest.head;
    double series = -0x1.ae5e68a2b9cebp-26 + square * 0x1.5d93a5acfd57cp-33;
    series = 0x1.71de357b1fe7dp-19 + square * series;
    series = -0x1.a01a019c161d5p-13 + square * series;
    series = 0x1.111111110f8a6p-7 + square * series;
    return EITHER(has_tail,
                  rest.head - ((square * (0.5 * rest.tail - cube * series) - rest.tail) - cube * first_term),
                  rest.head + cube * (first_term + square * series));
}

INLINE double cosine_of_rest(double_sum rest)
{
    double size = size_of(rest.head);
    double square = rest.head * rest.head;
    double series = 0x1.1ee9ebdb4b1c4p-29 + square * -0x1.8fae9be8838d4p-37;
    series = -0x1.27e4f809c52adp-22 + square * series;
    series = 0x1.a01a019cb159p-16 + square * series;
    series = -0x1.6c16c16c15177p-10 + square * series;
    series = square * (0x1.555555555554cp-5 + square * series);
    /* It is taken exactly from both 1 and half the square, so that less of their difference is rounded. */
    double shift = EITHER(size < 0x1.33333p-2, 0,
                          EITHER(size < 0x1.90001p-1, from_high_word(high_word(size) - 0x200000), 0.28125));
    return (1 - shift) - ((0.5 * square - shift) - (square * series - rest.head * rest.tail));
}

INLINE double sine_of(reduced_angle angle, bool has_tail)
{
    return negate_if(angle.quarters << 62, EITHER(angle.quarters & 1, cosine_of_rest(angle.rest),
                                                  sine_of_rest(angle.rest, has_tail)));
}

INLINE reduced_angle quarter_later(reduced_angle angle)
{
    return (reduced_angle){angle.quarters + 1, angle.rest};
}

/* tan(rest) - rest.head */
INLINE double tangent_excess(double_sum rest)
{
    double square = rest.head * rest.head;
    double fourth = square * square;
    double cube = square * rest.head;
    double odd = 0x1.47e88a03792a6p-14 + fourth * -0x1.375cbdb605373p-16;
    odd = 0x1.344d8f2f26501p-11 + fourth * odd;
    odd = 0x1.d6d22c9560328p-9 + fourth * odd;
    odd = 0x1.664f48406d637p-6 + fourth * odd;
    odd = 0x1.111111110fe7ap-3 + fourth * odd;
    double even = 0x1.2b80f32f0a7e9p-14 + fourth * 0x1.b2a7074bf7ad4p-16;
    even = 0x1.026f71a8d1068p-12 + fourth * even;
    even = 0x1.7dbc8fee08315p-10 + fourth * even;
    even = 0x1.226e3e96e8493p-7 + fourth * even;
    even = square * (0x1.ba1ba1bb341fep-5 + fourth * even);
    return (rest.tail + square * (cube * (odd + even) + rest.tail)) + 0x1.5555555555563p-2 * cube;
}

/* Improves an inverse, -1 / (head + tail), by one step of Newton's method. */
INLINE double refine_inverse(double inverse, double head, double tail)
{
    double short_sum = shortened(head + tail);
    double short_inverse = shortened(inverse);
    double left_out = tail - (short_sum - head);
    return short_inverse + inverse * ((1 + short_inverse * short_sum) + short_inverse * left_out);
}

/* Near pi / 4 the polynomial is too slow to converge, and is given the distance from there instead. */
INLINE double tangent_of(reduced_angle angle)
{
    double head = angle.rest.head, tail = angle.rest.tail;
    double size = size_of(head);
    bool is_odd = angle.quarters & 1;
    bool is_tiny = RARELY(size < 0x1p-28);
    bool is_steep = size >= 0x1.59428p-1;
    double distance = (0.5 * half_pi.head - size) + (0.5 * half_pi.tail - negate_if(bits_of(head), tail));
    double_sum rest = {EITHER(is_steep, distance, head), EITHER(is_steep, 0, tail)};
    double excess = is_tiny ? tail : tangent_excess(rest);
    double tangent = rest.head + excess;
    double one = negate_if(angle.quarters << 63, 1);
    double quotient = EITHER(is_steep, tangent * tangent, -1) / EITHER(is_steep, tangent + one, tangent);
    return EITHER(is_steep, negate_if(bits_of(head), one - 2 * (rest.head - (quotient - excess))),
                  EITHER(is_odd, refine_inverse(quotient, head, excess), is_tiny ? head : tangent));
}

INLINE bool is_far(double angle)
{
    return size_of(angle) >= VM_MATH_FAR_ANGLE;
}

INLINE bool is_far_and_finite(double angle)
{
    return is_far(angle) && size_of(angle) < INFINITE;
}

double vm_math_far_sin(double angle)
{
    if (!is_far_and_finite(angle))
        return NOT_A_NUMBER;
    return negate_if(bits_of(angle), sine_of(vm_math_reduce_far_angle(size_of(angle)), true));
}

double vm_math_far_cos(double angle)
{
    if (!is_far_and_finite(angle))
        return NOT_A_NUMBER;
    return sine_of(quarter_later(vm_math_reduce_far_angle(size_of(angle))), true);
}

double vm_math_far_tan(double angle)
{
    if (!is_far_and_finite(angle))
        return NOT_A_NUMBER;
    return negate_if(bits_of(angle), tangent_of(vm_math_reduce_far_angle(size_of(angle))));
}

double vm_math_sin(double angle)
{
    if (RARELY(is_far(angle)))
        return vm_math_far_sin(angle);
    return negate_if(bits_of(angle), sine_of(reduce(size_of(angle)), size_of(angle) >= least_reduced));
}

double vm_math_cos(double angle)
{
    if (RARELY(is_far(angle)))
        return vm_math_far_cos(angle);
    return sine_of(quarter_later(reduce(size_of(angle))), true);
}

double vm_math_tan(double angle)
{
    if (RARELY(is_far(angle)))
        return vm_math_far_tan(angle);
    return negate_if(bits_of(angle), tangent_of(reduce(size_of(angle))));
}
