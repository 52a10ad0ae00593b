/*
 * Each operation gives a range that holds its result for all operands in their ranges. For example, `x & 255`
 * is from 0 to 255, and `x % 10` from -9 to 9 if x may be negative. The ends are worked out in 128 bits. If
 * one lies outside the type, the value may wrap around, and its range is that of the whole type.
 */
#include "compiler/nests/intervals.h"

nest_range interval_of_kind(java_kind kind)
{
    switch (kind) {
    case JAVA_BYTE:
        return (nest_range){.least = INT8_MIN, .most = INT8_MAX};
    case JAVA_SHORT:
        return (nest_range){.least = INT16_MIN, .most = INT16_MAX};
    case JAVA_CHAR:
        return (nest_range){.least = 0, .most = UINT16_MAX};
    case JAVA_INT:
        return (nest_range){.least = INT32_MIN, .most = INT32_MAX};
    default:
        return (nest_range){.least = INT64_MIN, .most = INT64_MAX};
    }
}

nest_range interval_between(java_kind kind, wide least, wide most)
{
    nest_range all = interval_of_kind(kind);
    return least < all.least || most > all.most
               ? all
               : (nest_range){.least = (int64_t)least, .most = (int64_t)most};
}

static nest_range spanning(java_kind kind, wide first, wide second, wide third, wide fourth)
{
    return interval_between(kind, wide_lesser(wide_lesser(first, second), wide_lesser(third, fourth)),
                            wide_greater(wide_greater(first, second), wide_greater(third, fourth)));
}

static nest_range of_shift(const nest_node *node, nest_range left, nest_range right)
{
    java_kind kind = node->kind;
    int bits = kind == JAVA_LONG ? 64 : 32;
    if (right.least != right.most)
        return node->operation == NEST_SHIFT_LEFT || left.least < 0 ? interval_of_kind(kind)
                                                                    : interval_between(kind, 0, left.most);
    int distance = (int)(right.least & (bits - 1));
    if (node->operation == NEST_SHIFT_LEFT)
        return interval_between(kind, left.least * ((wide)1 << distance), left.most * ((wide)1 << distance));
    if (node->operation == NEST_SHIFT_RIGHT || left.least >= 0)
        return interval_between(kind, left.least >> distance, left.most >> distance);
    return interval_between(kind, 0, (((wide)1 << bits) - 1) >> distance);
}

static nest_range of_bits(const nest_node *node, nest_range left, nest_range right)
{
    if (node->operation == NEST_AND && (left.least >= 0 || right.least >= 0))
        return interval_between(
            node->kind, 0,
            wide_lesser(left.least >= 0 ? left.most : INT64_MAX, right.least >= 0 ? right.most : INT64_MAX));
    if (left.least < 0 || right.least < 0)
        return interval_of_kind(node->kind);
    wide ones = 0;
    while (ones < wide_greater(left.most, right.most))
        ones = ones * 2 + 1;
    return interval_between(node->kind, 0, ones);
}

static nest_range of_division(const nest_node *node, nest_range left, nest_range right)
{
    if (right.least <= 0)
        return interval_of_kind(node->kind);
    if (node->operation == NEST_REMAINDER)
        return interval_between(node->kind, left.least >= 0 ? 0 : 1 - right.most,
                                wide_lesser(wide_greater(left.most, 0), right.most - 1));
    return spanning(node->kind, left.least / right.least, left.least / right.most, left.most / right.least,
                    left.most / right.most);
}

nest_range interval_of_operation(const nest_node *node, const nest_range *operands)
{
    java_kind kind = node->kind;
    nest_range left = operands[0];
    nest_range right = operands[1];
    wide least = left.least;
    wide most = left.most;
    switch (node->operation) {
    case NEST_ADD:
        return interval_between(kind, least + right.least, most + right.most);
    case NEST_SUBTRACT:
        return interval_between(kind, least - right.most, most - right.least);
    case NEST_MULTIPLY:
        return spanning(kind, least * right.least, least * right.most, most * right.least, most * right.most);
    case NEST_DIVIDE:
    case NEST_REMAINDER:
        return of_division(node, left, right);
    case NEST_SHIFT_LEFT:
    case NEST_SHIFT_RIGHT:
    case NEST_SHIFT_RIGHT_UNSIGNED:
        return of_shift(node, left, right);
    case NEST_AND:
    case NEST_OR:
    case NEST_XOR:
        return of_bits(node, left, right);
    case NEST_MIN:
        return interval_between(kind, wide_lesser(least, right.least), wide_lesser(most, right.most));
    case NEST_MAX:
        return interval_between(kind, wide_greater(least, right.least), wide_greater(most, right.most));
    case NEST_NEGATE:
        return interval_between(kind, -most, -least);
    case NEST_ABS:
        return interval_between(kind, wide_greater(0, wide_greater(least, -most)),
                                wide_greater(-least, most));
    case NEST_CONVERT:
        return interval_between(kind, least, most);
    case NEST_BIT_COUNT:
    case NEST_LEADING_ZEROS:
        return interval_between(kind, 0, 64);
    case NEST_CHOOSE:
        return interval_between(kind, wide_lesser(right.least, operands[2].least),
                                wide_greater(right.most, operands[2].most));
    default:
        return interval_of_kind(kind);
    }
}
