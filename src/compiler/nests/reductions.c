/*
 * One row for each kind of reduction. Each must keep this true, with Java's arithmetic: if a range turns the
 * neutral value into r, then it would have turned any value v that earlier ranges can leave into the
 * combination of v and r.
 */
#include "compiler/nests/reductions.h"

#include <math.h>
#include <string.h>

typedef enum {
    NEUTRAL_INITIAL, /* the variable's value before the loop, if taking it in many times does no harm */
    NEUTRAL_ZERO,
    NEUTRAL_ONE,
    NEUTRAL_LEAST,
} neutral_value;

typedef struct {
    nest_operation operation; /* on two operands, associative and commutative; or BY_PATTERN */
    neutral_value neutral;
    uint64_t (*combine)(java_kind kind, uint64_t earlier,
                        uint64_t later); /* an int's high bits do not count */
    bool rounds; /* so in floating point, the result depends on how the updates are grouped */
} reduction;

/* For a kind that carried.c finds by itself. It never asks about a constant. */
#define BY_PATTERN NEST_CONSTANT

static double real_of(java_kind kind, uint64_t bits)
{
    uint32_t low = (uint32_t)bits;
    float narrow;
    double real;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&real, &bits, sizeof real);
    return kind == JAVA_FLOAT ? narrow : real;
}

static uint64_t bits_of(java_kind kind, double real)
{
    float narrow = (float)real;
    uint32_t low;
    uint64_t bits;
    memcpy(&low, &narrow, sizeof low);
    memcpy(&bits, &real, sizeof bits);
    return kind == JAVA_FLOAT ? low : bits;
}

static int64_t integer_of(java_kind kind, uint64_t bits)
{
    return kind == JAVA_LONG ? (int64_t)bits : (int32_t)bits;
}

static int64_t least_of(java_kind kind)
{
    return kind == JAVA_LONG ? INT64_MIN : INT32_MIN;
}

static uint64_t add(java_kind kind, uint64_t earlier, uint64_t later)
{
    return java_kind_is_floating(kind) ? bits_of(kind, real_of(kind, earlier) + real_of(kind, later))
                                       : earlier + later;
}

static uint64_t multiply(java_kind kind, uint64_t earlier, uint64_t later)
{
    return java_kind_is_floating(kind) ? bits_of(kind, real_of(kind, earlier) * real_of(kind, later))
                                       : earlier * later;
}

static uint64_t and_bits(java_kind kind, uint64_t earlier, uint64_t later)
{
    (void)kind;
    return earlier & later;
}

static uint64_t or_bits(java_kind kind, uint64_t earlier, uint64_t later)
{
    (void)kind;
    return earlier | later;
}

static uint64_t xor_bits(java_kind kind, uint64_t earlier, uint64_t later)
{
    (void)kind;
    return earlier ^ later;
}

/* The first NaN wins, and -0.0 is less than 0.0. */
static uint64_t extreme(java_kind kind, uint64_t earlier, uint64_t later, bool takes_less)
{
    if (!java_kind_is_floating(kind))
        return (integer_of(kind, later) < integer_of(kind, earlier)) == takes_less ? later : earlier;
    double left = real_of(kind, earlier);
    double right = real_of(kind, later);
    bool is_less = right < left || (right == left && signbit(right));
    return !isnan(left) && (isnan(right) || is_less == takes_less) ? later : earlier;
}

static uint64_t minimum(java_kind kind, uint64_t earlier, uint64_t later)
{
    return extreme(kind, earlier, later, true);
}

static uint64_t maximum(java_kind kind, uint64_t earlier, uint64_t later)
{
    return extreme(kind, earlier, later, false);
}

static uint64_t lesser(java_kind kind, uint64_t earlier, uint64_t later)
{
    return real_of(kind, later) < real_of(kind, earlier) ? later : earlier;
}

static uint64_t greater(java_kind kind, uint64_t earlier, uint64_t later)
{
    return real_of(kind, later) > real_of(kind, earlier) ? later : earlier;
}

static uint64_t last(java_kind kind, uint64_t earlier, uint64_t later)
{
    (void)kind;
    (void)earlier;
    return later;
}

static uint64_t last_if_set(java_kind kind, uint64_t earlier, uint64_t later)
{
    return integer_of(kind, later) == least_of(kind) ? earlier : later;
}

static const reduction reductions[CARRY_KIND_COUNT] = {
    [CARRY_LINEAR] = {BY_PATTERN, NEUTRAL_INITIAL, .combine = last},
    [CARRY_SUM] = {NEST_ADD, NEUTRAL_ZERO, .combine = add, .rounds = true},
    [CARRY_PRODUCT] = {NEST_MULTIPLY, NEUTRAL_ONE, .combine = multiply, .rounds = true},
    [CARRY_AND] = {NEST_AND, NEUTRAL_INITIAL, .combine = and_bits},
    [CARRY_OR] = {NEST_OR, NEUTRAL_INITIAL, .combine = or_bits},
    [CARRY_XOR] = {NEST_XOR, NEUTRAL_ZERO, .combine = xor_bits},
    [CARRY_MIN] = {NEST_MIN, NEUTRAL_INITIAL, .combine = minimum},
    [CARRY_MAX] = {NEST_MAX, NEUTRAL_INITIAL, .combine = maximum},
    [CARRY_LESSER] = {BY_PATTERN, NEUTRAL_INITIAL, .combine = lesser},
    [CARRY_GREATER] = {BY_PATTERN, NEUTRAL_INITIAL, .combine = greater},
    [CARRY_LAST] = {BY_PATTERN, NEUTRAL_INITIAL, .combine = last},
    [CARRY_LAST_IF_SET] = {BY_PATTERN, NEUTRAL_LEAST, .combine = last_if_set},
    [CARRY_SERIAL] = {BY_PATTERN, NEUTRAL_INITIAL, .combine = last},
};

carry_kind carry_of_operation(nest_operation operation, java_kind kind, bool may_reorder)
{
    for (carry_kind carry = 0; carry < CARRY_KIND_COUNT; carry++) {
        if (reductions[carry].operation == operation)
            return reductions[carry].rounds && java_kind_is_floating(kind) && !may_reorder ? CARRY_SERIAL
                                                                                           : carry;
    }
    return CARRY_SERIAL;
}

nest_operation carry_operation(carry_kind carry)
{
    return reductions[carry].operation;
}

uint64_t carry_neutral(carry_kind carry, java_kind kind, uint64_t initial)
{
    switch (reductions[carry].neutral) {
    case NEUTRAL_ZERO:
        return java_kind_is_floating(kind) ? bits_of(kind, -0.0) : 0;
    case NEUTRAL_ONE:
        return java_kind_is_floating(kind) ? bits_of(kind, 1) : 1;
    case NEUTRAL_LEAST:
        return (uint64_t)least_of(kind);
    default:
        return initial;
    }
}

uint64_t carry_identity(carry_kind carry, java_kind kind)
{
    bool takes_less = carry == CARRY_MIN || carry == CARRY_LESSER;
    if (!takes_less && carry != CARRY_MAX && carry != CARRY_GREATER)
        return carry_neutral(carry, kind, carry == CARRY_AND ? UINT64_MAX : 0);
    if (java_kind_is_floating(kind))
        return bits_of(kind, takes_less ? INFINITY : -INFINITY);
    return (uint64_t)(takes_less ? ~least_of(kind) : least_of(kind));
}

uint64_t carry_combine(carry_kind carry, java_kind kind, uint64_t earlier, uint64_t later)
{
    uint64_t bits = reductions[carry].combine(kind, earlier, later);
    return java_kind_is_floating(kind) ? bits : (uint64_t)integer_of(kind, bits);
}
