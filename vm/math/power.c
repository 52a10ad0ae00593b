/*
 * pow(x, y) is 2^(y * log2(x)). The exponent may be as large as 1,075 and must still be right to 53 bits
 * after its point, so the logarithm and the product are kept as sums, whose heads are short enough to
 * multiply exactly.
 */
#include "vm/math/doubles.h"

/* With a power as large as this, only a base within 2^-20 of 1 gives a result in range. */
static const double huge_power = 0x1.00001p31;

INLINE double_sum with_short_head(double large, double small)
{
    double head = shortened(large + small);
    return (double_sum){head, small - (head - large)};
}

INLINE double_sum log2_near_one(double size)
{
    double excess = size - 1;
    double shortfall = excess * excess * (0.5 - excess * (1.0 / 3 - excess * 0.25));
    return with_short_head(0x1.715476p0 * excess, excess * 0x1.4ae0bf85ddf44p-26 - shortfall * inverse_ln2);
}

/* 3/2 of log(value / centre), by a series in (value - centre) / (value + centre). */
INLINE double_sum log_around(double value, double centre, double short_sum)
{
    double difference = value - centre;
    double inverse = 1 / (value + centre);
    double ratio = difference * inverse;
    double head = shortened(ratio);
    double tail = inverse * ((difference - head * short_sum) - head * (value - (short_sum - centre)));

    double square = ratio * ratio;
    double series = 0x1.d864a93c9db65p-3 + square * 0x1.a7e284a454eefp-3;
    series = 0x1.17460a91d4101p-2 + square * series;
    series = 0x1.55555518f264dp-2 + square * series;
    series = 0x1.b6db6db6fabffp-2 + square * series;
    series = square * square * (0x1.3333333333303p-1 + square * series) + tail * (head + ratio);

    double head_square = head * head;
    double factor = shortened(3 + head_square + series);
    double factor_tail = series - ((factor - 3) - head_square);
    return with_short_head(head * factor, tail * factor + factor_tail * ratio);
}

INLINE double_sum log2_of(double size)
{
    static const double scale = 0x1.ec709dc3a03fdp-1; /* 2 / (3 * ln(2)) */
    static const double_sum scale_parts = {0x1.ec709ep-1, -0x1.e2fe0145b01f5p-28};
    static const double_sum log2_of_centre = {0x1.2b8034p-1, 0x1.cfdeb43cfd006p-27};
    bool is_subnormal = RARELY(size < LEAST_NORMAL);
    uint64_t bits = bits_of(is_subnormal ? size * 0x1p53 : size);

    /* The significand is brought below the root of 3. Above the root of 3/2, its centre is 3/2. */
    uint64_t field = (bits + ((HIGH_FRACTION_MASK + 1 - UINT64_C(0xbb67a)) << 32)) >> FRACTION_BITS;
    double value = from_bits(bits - ((field - EXPONENT_BIAS) << FRACTION_BITS));
    double exponent = exponent_in(field) - (is_subnormal ? 53 : 0);
    bool is_upper = value >= 0x1.3988fp0;
    double short_sum =
        from_high_word((high_word(value) >> 1 | 0x20000000) + 0x80000 + ((uint64_t)is_upper << 18));
    double_sum part = log_around(value, EITHER(is_upper, 1.5, 1), short_sum);

    double offset = EITHER(is_upper, log2_of_centre.head, 0);
    double large = scale_parts.head * part.head;
    double small =
        scale_parts.tail * part.head + part.tail * scale + EITHER(is_upper, log2_of_centre.tail, 0);
    double head = shortened(((large + small) + offset) + exponent);
    return (double_sum){head, small - (((head - exponent) - offset) - large)};
}

INLINE double two_to_the(double_sum power)
{
    static const double rounded_ln2 = 0x1.62e42fefa39efp-1;
    static const double_sum short_ln2 = {0x1.62e43p-1, -0x1.05c610ca86c39p-29};
    double total = power.tail + power.head;
    double lost = total - power.head;
    if (RARELY(total > 1024 || (total == 1024 && power.tail + 8.0085662595372944372e-17 > lost)))
        return INFINITE;
    if (RARELY(total < -1075 || (total == -1075 && power.tail <= lost)))
        return 0;
    double doublings = EITHER(size_of(total) < 0x1.00001p-1, 0, whole_part(total + with_sign_of(0.5, total)));
    double_sum fraction = with_short_head(power.head - doublings, power.tail);
    double large = fraction.head * short_ln2.head;
    double small = fraction.tail * rounded_ln2 + fraction.head * short_ln2.tail;
    double rest = large + small;
    double rest_tail = small - (rest - large);
    double term = exponential_term(rest);
    double shortfall = rest * term / (term - 2) - (rest_tail + rest * rest_tail);
    return times_power_of_two(1 - (shortfall - rest), doublings);
}

INLINE double power_of_size(double size, double y)
{
    bool is_huge = RARELY(size_of(y) >= huge_power);
    bool is_near_one = size >= 0x1.fffffp-1 && size < 0x1.00001p0;
    if (RARELY(size == 0 || size == INFINITE || (is_huge && !is_near_one) || size_of(y) == INFINITE))
        return size == 1 ? NOT_A_NUMBER : (size > 1) == (y > 0) ? INFINITE : 0;
    double_sum logarithm = is_huge ? log2_near_one(size) : log2_of(size);
    double head = shortened(y);
    return two_to_the((double_sum){head * logarithm.head, (y - head) * logarithm.head + y * logarithm.tail});
}

double vm_math_pow(double x, double y)
{
    if (y == 2)
        return x * x;
    if (RARELY(y == 0))
        return 1;
    if (RARELY(__builtin_isunordered(x, y)))
        return x + y;
    if (y == 0.5 && x > -INFINITE)
        return __builtin_sqrt(x + 0.0);
    if (size_of(y) == 1)
        return y > 0 ? x : 1 / x;
    double result = power_of_size(size_of(x), y);
    if (!(bits_of(x) & SIGN_BIT))
        return result;
    if (whole_part(y) != y)
        return x < 0 && x > -INFINITE ? NOT_A_NUMBER : result;
    return whole_part(0.5 * y) == 0.5 * y ? result : -result;
}
