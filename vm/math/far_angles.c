/*
 * Payne and Hanek's reduction. The angle is multiplied by 2 / pi in digits of 24 bits. Those digits of 2 / pi
 * that would add only whole turns are skipped, and four more are taken; if the fraction of the product then
 * starts with zeros, it is made again with more. The fraction times pi / 2 is the rest.
 *
 * The product is exact, so integers serve. How many digits it has, and the order of the last sums, are
 * fdlibm's, because they show in the tail of the rest.
 */
#include "vm/math/far_angles.h"

enum {
    DIGIT_BITS = 24,
    DIGIT_MASK = (1 << DIGIT_BITS) - 1,
    LEAST_TERMS = 4,
    MOST_TERMS = 10, /* no double is nearer than 2^-62 to a multiple of pi / 2 */
    HEAD_DIGITS = 2,
};

typedef struct {
    uint32_t digits[HEAD_DIGITS + MOST_TERMS]; /* of the fraction's size, the most significant first */
    int32_t terms;                             /* the digits after the head */
    int32_t exponent;                          /* of the unit of the head's last digit; at most 2 */
    uint32_t quarters;
    bool is_negative;
} turn_fraction;

/* A table would take room in a DPU's working memory. */
__attribute__((noinline)) static uint64_t two_digits_of_two_over_pi(uint32_t pair)
{
    /* clang-format off */
    switch (pair) {
    case 0: return 0xa2f9836e4e44;
    case 1: return 0x1529fc2757d1;
    case 2: return 0xf534ddc0db62;
    case 3: return 0x95993c439041;
    case 4: return 0xfe5163abdebb;
    case 5: return 0xc561b7246e3a;
    case 6: return 0x424dd2e00649;
    case 7: return 0x2eea09d1921c;
    case 8: return 0xfe1deb1cb129;
    case 9: return 0xa73ee88235f5;
    case 10: return 0x2ebb4484e99c;
    case 11: return 0x7026b45f7e41;
    case 12: return 0x3991d6398353;
    case 13: return 0x39f49c845f8b;
    case 14: return 0xbdf9283b1ff8;
    case 15: return 0x97ffde05980f;
    case 16: return 0xef2f118b5a0a;
    case 17: return 0x6d1f6d367ecf;
    case 18: return 0x27cb09b74f46;
    case 19: return 0x3f669e5fea2d;
    case 20: return 0x7527bac7ebe5;
    case 21: return 0xf17b3d0739f7;
    case 22: return 0x8a5292ea6bfb;
    case 23: return 0x5fb11f8d5d08;
    case 24: return 0x56033046fc7b;
    default: return 0x6babf0cfbc20;
    }
    /* clang-format on */
}

static uint64_t digit_of_two_over_pi(int32_t index)
{
    if (index < 0)
        return 0;
    uint64_t pair = two_digits_of_two_over_pi((uint32_t)index / 2);
    return (index & 1 ? pair : pair >> DIGIT_BITS) & DIGIT_MASK;
}

/* One column of the long multiplication. The significand's three digits have 24, 24 and 5 bits. */
__attribute__((noinline)) static uint64_t column(uint64_t significand, int32_t index)
{
    return (significand >> 29) * digit_of_two_over_pi(index) +
           (significand >> 5 & DIGIT_MASK) * digit_of_two_over_pi(index - 1) +
           (significand << 19 & DIGIT_MASK) * digit_of_two_over_pi(index - 2);
}

/* Gives the head and the digit after it as one number, and leaves the later digits in their places. */
static uint64_t multiply(turn_fraction *self, uint64_t significand, int32_t first)
{
    uint64_t sum = 0;
    for (int32_t term = self->terms; term > 0; term--) {
        sum = (sum >> DIGIT_BITS) + column(significand, first + term);
        self->digits[HEAD_DIGITS - 1 + term] = sum & DIGIT_MASK;
    }
    return sum + (column(significand, first) << DIGIT_BITS);
}

/* Takes the nearest whole number of quarters out of the product. */
static void keep_fraction(turn_fraction *self, uint64_t top)
{
    int32_t fraction_bits = DIGIT_BITS - self->exponent;
    self->is_negative = top >> (fraction_bits - 1) & 1;
    self->quarters = (uint32_t)(top >> fraction_bits) + self->is_negative;
    if (self->is_negative) {
        uint32_t borrow = 0;
        for (int32_t i = HEAD_DIGITS - 1 + self->terms; i > HEAD_DIGITS; i--) {
            self->digits[i] = -(self->digits[i] + borrow) & DIGIT_MASK;
            borrow |= self->digits[i] != 0;
        }
        top = -(top + borrow);
    }
    top &= (UINT64_C(1) << fraction_bits) - 1;
    for (int32_t i = HEAD_DIGITS; i >= 0; i--, top >>= DIGIT_BITS)
        self->digits[i] = top & DIGIT_MASK;
}

/* Those that it takes to have more than LEAST_TERMS digits from the first that is not zero. */
static int32_t terms_needed(const turn_fraction *self)
{
    int32_t zeros = 0;
    while (zeros < HEAD_DIGITS + self->terms && !self->digits[zeros])
        zeros++;
    int32_t needed = LEAST_TERMS + 1 + zeros - HEAD_DIGITS;
    return needed < MOST_TERMS ? needed : MOST_TERMS;
}

static double value_of_digit(const turn_fraction *self, int32_t index)
{
    if (index < 0 || !self->digits[index])
        return 0;
    int32_t exponent = self->exponent + DIGIT_BITS * (HEAD_DIGITS - 1 - index);
    return from_bits(bits_of((int32_t)self->digits[index]) + ((uint64_t)exponent << FRACTION_BITS));
}

/* One column of the product with pi / 2. */
__attribute__((noinline)) static double radians_in_column(const turn_fraction *self, int32_t index)
{
    return 0x1.921fb4p0 * value_of_digit(self, index) + 0x1.4442dp-24 * value_of_digit(self, index - 1) +
           0x1.846988p-48 * value_of_digit(self, index - 2) +
           0x1.8cc516p-72 * value_of_digit(self, index - 3) +
           0x1.01b838p-96 * value_of_digit(self, index - 4);
}

static double_sum in_radians(const turn_fraction *self)
{
    int32_t count = HEAD_DIGITS + self->terms;
    double head = 0;
    for (int32_t i = count; i-- > 0;)
        head += radians_in_column(self, i);
    double tail = -head;
    for (int32_t i = 0; i < count; i++)
        tail += radians_in_column(self, i);
    return self->is_negative ? (double_sum){-head, -tail} : (double_sum){head, tail};
}

reduced_angle vm_math_reduce_far_angle(double size)
{
    uint64_t significand = (bits_of(size) & FRACTION_MASK) | (FRACTION_MASK + 1);
    int32_t exponent = (int32_t)exponent_field(size) - EXPONENT_BIAS - (DIGIT_BITS - 1);
    int32_t first = (exponent - 3) / DIGIT_BITS;
    turn_fraction fraction;
    fraction.exponent = exponent - DIGIT_BITS * (first + 1);
    int32_t needed = LEAST_TERMS;
    do {
        fraction.terms = needed;
        keep_fraction(&fraction, multiply(&fraction, significand, first));
        needed = terms_needed(&fraction);
    } while (needed > fraction.terms);
    return (reduced_angle){fraction.quarters, in_radians(&fraction)};
}
