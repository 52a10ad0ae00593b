/* Combines the values that stretches of iterations leave in a variable, with Java's arithmetic. */
#include <math.h>
#include <string.h>

#include "compiler/nests/facts.h"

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

uint64_t carry_neutral(carry_kind carry, java_kind kind, uint64_t initial)
{
    switch (carry) {
    case CARRY_SUM:
    case CARRY_XOR:
        return nest_is_floating(kind) ? bits_of(kind, -0.0) : 0;
    case CARRY_PRODUCT:
        return nest_is_floating(kind) ? bits_of(kind, 1) : 1;
    case CARRY_LAST_IF_SET:
        return (uint64_t)(kind == JAVA_LONG ? INT64_MIN : INT32_MIN);
    default:
        return initial;
    }
}

static uint64_t combine_reals(carry_kind carry, java_kind kind, uint64_t earlier, uint64_t later)
{
    double left = real_of(kind, earlier);
    double right = real_of(kind, later);
    bool is_less = right < left || (right == left && signbit(right));
    switch (carry) {
    case CARRY_SUM:
        return bits_of(kind, left + right);
    case CARRY_PRODUCT:
        return bits_of(kind, left * right);
    case CARRY_MIN:
    case CARRY_MAX:
        return !isnan(left) && (isnan(right) || is_less == (carry == CARRY_MIN)) ? later : earlier;
    case CARRY_LESSER:
        return right < left ? later : earlier;
    case CARRY_GREATER:
        return right > left ? later : earlier;
    default:
        return later;
    }
}

static int64_t extended(java_kind kind, uint64_t bits)
{
    return kind == JAVA_LONG ? (int64_t)bits : (int32_t)bits;
}

uint64_t carry_combine(carry_kind carry, java_kind kind, uint64_t earlier, uint64_t later)
{
    if (nest_is_floating(kind))
        return combine_reals(carry, kind, earlier, later);
    int64_t left = extended(kind, earlier);
    int64_t right = extended(kind, later);
    switch (carry) {
    case CARRY_SUM:
        return (uint64_t)extended(kind, earlier + later);
    case CARRY_PRODUCT:
        return (uint64_t)extended(kind, earlier * later);
    case CARRY_AND:
        return (uint64_t)(left & right);
    case CARRY_OR:
        return (uint64_t)(left | right);
    case CARRY_XOR:
        return (uint64_t)(left ^ right);
    case CARRY_MIN:
    case CARRY_MAX:
        return (uint64_t)((right < left) == (carry == CARRY_MIN) ? right : left);
    case CARRY_LAST_IF_SET:
        return (uint64_t)((uint64_t)right == carry_neutral(carry, kind, 0) ? left : right);
    default:
        return (uint64_t)right;
    }
}
