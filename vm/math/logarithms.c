/*
 * log(x) is k * ln(2) + log(1 + f), where 1 + f lies between the roots of 1/2 and of 2. With s = f / (2 + f),
 * log(1 + f) is 2 * s plus a series in the square of s. It is computed as f less a shortfall, which is small.
 */
#include "vm/math/doubles.h"

static const double series_terms[] = {0x1.5555555555593p-1, 0x1.999999997fa04p-2, 0x1.2492494229359p-2,
                                      0x1.c71c51d8e78afp-3, 0x1.7466496cb03dep-3, 0x1.39a09d078c69fp-3,
                                      0x1.2f112df3e5244p-3};

/* significand * 2^exponent */
typedef struct {
    double significand, exponent;
} scaled;

/* The significand is halved if the first 20 bits of its fraction are at least `halved_from`. */
INLINE scaled split(double value, uint64_t halved_from)
{
    uint64_t field = (bits_of(value) + ((HIGH_FRACTION_MASK + 1 - halved_from) << 32)) >> FRACTION_BITS;
    return (scaled){from_bits(bits_of(value) - ((field - EXPONENT_BIAS) << FRACTION_BITS)),
                    exponent_in(field)};
}

INLINE bool has_finite_logarithm(double x)
{
    return x > 0 && x < INFINITE;
}

INLINE double unbounded_logarithm(double x)
{
    return x == 0 ? -INFINITE : x < 0 ? NOT_A_NUMBER : x;
}

/* The same number, with a normal significand. */
INLINE scaled normalize(double x)
{
    return RARELY(x < LEAST_NORMAL) ? (scaled){x * 0x1p54, -54} : (scaled){x, 0};
}

/* (1 + excess) * 2^exponent */
typedef struct {
    double excess, exponent;
} reduced;

INLINE reduced reduce(scaled x)
{
    scaled parts = split(x.significand, 0x6a09c);
    return (reduced){parts.significand - 1, parts.exponent + x.exponent};
}

INLINE bool is_near_power(reduced x)
{
    return (x.excess >= -0x1p-20) & (x.excess < 0x1p-20);
}

INLINE double log_near_power(reduced x)
{
    double shortfall = x.excess * x.excess * (0.5 - (1.0 / 3) * x.excess) - x.exponent * ln2.tail;
    return x.exponent * ln2.head - (shortfall - x.excess);
}

INLINE double ratio_of(reduced x)
{
    return x.excess / (2 + x.excess);
}

INLINE double series_of(double ratio)
{
    const double *terms = series_terms;
    double square = ratio * ratio;
    double fourth = square * square;
    return square * (terms[0] + fourth * (terms[2] + fourth * (terms[4] + fourth * terms[6]))) +
           fourth * (terms[1] + fourth * (terms[3] + fourth * terms[5]));
}

INLINE double log_from_series(reduced x, double ratio, double series)
{
    bool is_large = (x.excess >= 0x1.6147ap0 - 1) | (x.excess < 0x1.6b852p-1 - 1);
    double half_square = 0.5 * x.excess * x.excess;
    double extra = x.exponent * ln2.tail;
    double shortfall = EITHER(is_large, half_square - (ratio * (half_square + series) + extra),
                              ratio * (x.excess - series) - extra);
    return x.exponent * ln2.head - (shortfall - x.excess);
}

INLINE double log_of_normal(scaled value)
{
    reduced x = reduce(value);
    return RARELY(is_near_power(x)) ? log_near_power(x)
                                    : log_from_series(x, ratio_of(x), series_of(ratio_of(x)));
}

double vm_math_log(double x)
{
    return RARELY(!has_finite_logarithm(x)) ? unbounded_logarithm(x) : log_of_normal(normalize(x));
}

#if HAS_FLOATING_POINT
enum { STAGE_VALUES = 256 };

#define EACH_VALUE(i, count) \
    _Pragma("clang loop interleave_count(2)") for (uint64_t i = 0; (i) < (count); (i)++)

/* The sign bit is set if the logarithm is unbounded, and if the value may be near a power of two. */
INLINE uint64_t rarity_of(double value, reduced x)
{
    return bits_of(value) | (bits_of(value) - 1) | (bits_of(INFINITE) - 1 - bits_of(value)) |
           (bits_of(size_of(x.excess)) - bits_of(0x1p-19));
}

/*
 * A logarithm is one long chain of steps, and a processor looks too little ahead to work on several such
 * chains at once. Three loops with short chains take half the time.
 */
INLINE void log_in_stages(double *values, uint64_t count)
{
    _Alignas(64) double excesses[STAGE_VALUES], exponents[STAGE_VALUES], ratios[STAGE_VALUES],
        series[STAGE_VALUES];
    uint64_t rarity = 0;
    EACH_VALUE (i, count) {
        reduced x = reduce(normalize(values[i]));
        excesses[i] = x.excess;
        exponents[i] = x.exponent;
        ratios[i] = ratio_of(x);
        rarity |= rarity_of(values[i], x);
    }
    EACH_VALUE (i, count)
        series[i] = series_of(ratios[i]);
    if (!(rarity & SIGN_BIT)) {
        EACH_VALUE (i, count)
            values[i] = log_from_series((reduced){excesses[i], exponents[i]}, ratios[i], series[i]);
        return;
    }
    EACH_VALUE (i, count) {
        reduced x = {excesses[i], exponents[i]};
        double finite = EITHER(is_near_power(x), log_near_power(x), log_from_series(x, ratios[i], series[i]));
        values[i] = EITHER(has_finite_logarithm(values[i]), finite, unbounded_logarithm(values[i]));
    }
}

__attribute__((noinline)) void vm_math_log_all(double *values, uint64_t count)
{
    for (uint64_t done = 0; done < count; done += STAGE_VALUES)
        log_in_stages(values + done, count - done < STAGE_VALUES ? count - done : STAGE_VALUES);
}
#endif

double vm_math_log10(double x)
{
    static const double_sum log10_of_2 = {0x1.34413509f6p-2, 0x1.9fef311f12b36p-42};
    static const double inverse_ln10 = 0x1.bcb7b1526e50ep-2;
    if (RARELY(!has_finite_logarithm(x)))
        return unbounded_logarithm(x);
    /* The two terms get the same sign, so that they do not cancel. */
    scaled normal = normalize(x);
    scaled parts = split(normal.significand, x < 1 ? 0 : HIGH_FRACTION_MASK + 1);
    double exponent = parts.exponent + normal.exponent;
    double natural = log_of_normal((scaled){parts.significand, 0});
    return (exponent * log10_of_2.tail + inverse_ln10 * natural) + exponent * log10_of_2.head;
}

INLINE double log1p_shortfall(double excess, double extra, bool is_near_one)
{
    const double *terms = series_terms;
    double half_square = 0.5 * excess * excess;
    if (RARELY(is_near_one))
        return half_square * (1 - (2.0 / 3) * excess) - extra;
    double ratio = excess / (2 + excess);
    double square = ratio * ratio;
    double series = terms[3] + square * (terms[4] + square * (terms[5] + square * terms[6]));
    series = square * (terms[0] + square * (terms[1] + square * (terms[2] + square * series)));
    return half_square - (ratio * (half_square + series) + extra);
}

double vm_math_log1p(double x)
{
    if (RARELY(!(x > -1 && x < INFINITE)))
        return unbounded_logarithm(1 + x);
    if (RARELY(size_of(x) < 0x1p-29))
        return x - x * x * 0.5;
    bool is_small = (x > -0x1.2bec4p-2) & (x < 0x1.a827ap-2);
    double sum = x < 0x1p53 ? 1 + x : x;
    double lost = x < 0x1p53 ? EITHER(sum >= 2, 1 - (sum - x), x - (sum - 1)) : 0;
    scaled parts = split(sum, 0x6a09e);
    double exponent = EITHER(is_small, 0, parts.exponent);
    double excess = EITHER(is_small, x, parts.significand - 1);
    double extra = EITHER(exponent == 0, 0, exponent * ln2.tail + lost / sum);
    bool is_near_one = !is_small & (((high_word(sum) + 3) & HIGH_FRACTION_MASK) < 4);
    return exponent * ln2.head - (log1p_shortfall(excess, extra, is_near_one) - excess);
}
