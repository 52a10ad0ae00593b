/* Intervals and spans must hold every value that Java can give, also at the edges of a long. */
#include "compiler/nests/intervals.h"
#include "tests/unit.h"

enum { ROUNDS = 200000 };

static int64_t wrapped(java_kind kind, wide value)
{
    return kind == JAVA_LONG ? (int64_t)value : (int32_t)value;
}

/* Near 0 or near a power of two, with either sign. */
static int64_t near_edge(java_kind kind, uint64_t *seed)
{
    static const int bits[] = {0, 3, 31, 32, 62, 63};
    wide power = (wide)1 << bits[random_next(seed) % (sizeof bits / sizeof *bits)];
    return wrapped(kind, (random_next(seed) % 2 ? power : -power) + (wide)(random_next(seed) % 5) - 2);
}

static nest_range around(int64_t value, java_kind kind, uint64_t *seed)
{
    int64_t other = random_next(seed) % 4 ? near_edge(kind, seed) : value;
    return (nest_range){.least = (int64_t)wide_lesser(value, other),
                        .most = (int64_t)wide_greater(value, other)};
}

static wide exact_result(const nest_node *node, wide left, wide right)
{
    int distance = (int)(right & (node->kind == JAVA_LONG ? 63 : 31));
    switch (node->operation) {
    case NEST_ADD:
        return left + right;
    case NEST_SUBTRACT:
        return left - right;
    case NEST_MULTIPLY:
        return left * right;
    case NEST_DIVIDE:
        return left / right;
    case NEST_REMAINDER:
        return left % right;
    case NEST_SHIFT_LEFT:
        return left * ((wide)1 << distance);
    case NEST_SHIFT_RIGHT:
        return left >> distance;
    case NEST_SHIFT_RIGHT_UNSIGNED:
        return (node->kind == JAVA_LONG ? (uint64_t)left : (uint32_t)left) >> distance;
    case NEST_AND:
        return left & right;
    case NEST_OR:
        return left | right;
    case NEST_XOR:
        return left ^ right;
    case NEST_MIN:
        return wide_lesser(left, right);
    case NEST_MAX:
        return wide_greater(left, right);
    case NEST_NEGATE:
        return -left;
    default:
        return left < 0 ? -left : left;
    }
}

static void an_interval_holds_the_result_for_any_operands_in_theirs(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        nest_node node = {.operation = NEST_ADD + random_next(&seed) % (NEST_ABS - NEST_ADD + 1),
                          .kind = round % 2 ? JAVA_LONG : JAVA_INT};
        int64_t left = near_edge(node.kind, &seed);
        int64_t right = near_edge(node.kind, &seed);
        if (!right && (node.operation == NEST_DIVIDE || node.operation == NEST_REMAINDER))
            continue;
        nest_range operands[] = {around(left, node.kind, &seed), around(right, node.kind, &seed)};
        nest_range range = interval_of_operation(&node, operands);
        int64_t result = wrapped(node.kind, exact_result(&node, left, right));
        assert_true(range.least <= result && result <= range.most);
    }
}

static void a_span_holds_each_row_that_its_range_does(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t row = near_edge(JAVA_LONG, &seed);
        nest_range range = around(near_edge(JAVA_LONG, &seed), JAVA_LONG, &seed);
        index_span rows = span_within(range_span(&range), span_between(0, SPAN_LIMIT));
        bool is_held = row >= 0 && row < SPAN_LIMIT && range.least <= row && row <= range.most;
        assert_int_equal(rows.first <= row && row < rows.end, is_held);
    }
}

static void the_parts_of_a_span_make_it_up(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS / 100; round++) {
        int64_t first = near_edge(JAVA_LONG, &seed);
        index_span whole = span_between(first, near_edge(JAVA_LONG, &seed));
        int64_t count = 1 + (int64_t)(random_next(&seed) % 100);
        int64_t next = whole.first;
        for (int64_t number = 0; number < count; number++) {
            index_span part = span_part(whole, number, count);
            assert_int_equal(part.first, next);
            assert_in_range(span_count(part) - span_count(whole) / count, 0, 1);
            next = part.end;
        }
        assert_int_equal(next - whole.first, span_count(whole));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_holds_the_result_for_any_operands_in_theirs),
        cmocka_unit_test(a_span_holds_each_row_that_its_range_does),
        cmocka_unit_test(the_parts_of_a_span_make_it_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
