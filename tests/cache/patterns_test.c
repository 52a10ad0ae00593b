/* Reads of far memory that repeat with a shift. */
#include "tests/unit.h"

#include <string.h>

#include "tests/cache/network.h"

/* A plane is no whole number of lines. */
enum { PLANES = 500, ROWS = 45, COLUMNS = 301, ROW_BYTES = COLUMNS * 4, PLANE_BYTES = ROWS * ROW_BYTES };
enum { SIZE_BYTES = PLANES * PLANE_BYTES, LINE_BYTES = 64 };

typedef struct {
    network *net;
    cache *own;
} volume;

static int create_network(void **state)
{
    network *net = *state = network_create(1, SIZE_BYTES);
    for (uint32_t i = 0; i < SIZE_BYTES / sizeof i; i++)
        memcpy(net->memory[0] + i * sizeof i, &i, sizeof i);
    return 0;
}

static int destroy_network(void **state)
{
    network_destroy(*state);
    return 0;
}

static volume open_volume(void **state, size_t block_count)
{
    cache_options options = CACHE_DEFAULT_OPTIONS;
    options.is_far = true;
    options.block_count = block_count;
    return (volume){*state, network_cache(*state, options)};
}

static void close_within(volume self, uint64_t most_messages, uint64_t most_bytes)
{
    cache_counters counted = *cache_get_counters(self.own);
    cache_destroy(self.own);
    self.net->broken = (byte_range){0};
    assert_in_range(counted.messages, 1, most_messages);
    assert_in_range(counted.bytes_read, 1, most_bytes);
}

static uint32_t position_of(int plane, int row, int column)
{
    return (uint32_t)((plane * ROWS + row) * COLUMNS + column);
}

static situ_status read_at(volume self, uint32_t position, uint32_t *value, situ_error *error)
{
    return cache_read_element(self.own, self.net->segments, position * sizeof *value, value, sizeof *value,
                              error);
}

static void check(volume self, int plane, int row, int column)
{
    uint32_t value;
    situ_error error;
    assert_ok(read_at(self, position_of(plane, row, column), &value, &error), error);
    assert_int_equal(value, position_of(plane, row, column));
}

static void check_box(volume self, int plane)
{
    for (int row = 20; row < 31; row++)
        for (int column = 100; column < 150; column++)
            check(self, plane, row, column);
}

static void a_box_in_each_plane(void **state)
{
    volume far = open_volume(state, 2048);
    for (int plane = 0; plane < PLANES; plane++)
        check_box(far, plane);
    close_within(far, 14, PLANES * 11 * 200 * 3 / 2);
}

static void a_box_by_columns_and_backwards(void **state)
{
    volume far = open_volume(state, 2048);
    for (int plane = PLANES - 1; plane >= 0; plane--)
        for (int column = 120; column > 100; column--)
            for (int row = 40; row > 10; row--)
                check(far, plane, row, column);
    close_within(far, 32, PLANES * 30 * (80 + LINE_BYTES) * 5 / 4);
}

static void series_with_strides_of_their_own(void **state)
{
    volume far = open_volume(state, 2048);
    for (int plane = 0; plane < PLANES; plane++) {
        check(far, plane, 3, 7);
        check(far, PLANES - 1 - plane, 20, 100);
        check(far, plane, 40, 250);
    }
    close_within(far, 14, PLANES * 3 * LINE_BYTES * 3 / 2);
}

static void whole_series_of_neighbouring_places(void **state)
{
    volume far = open_volume(state, 2048);
    for (int column = 0; column < COLUMNS; column++)
        for (int plane = 0; plane < PLANES; plane++)
            check(far, plane, 9, column);
    close_within(far, 48, PLANES * ROW_BYTES * 4);
}

static void a_short_pattern_wastes_little(void **state)
{
    volume far = open_volume(state, 2048);
    for (int plane = 0; plane < 20; plane++)
        check(far, plane, 3, 7);
    close_within(far, 6, 4 * 4096 + 5 * 20 * LINE_BYTES);
}

/* Else each of these reads would fetch ever further ahead. */
static void a_flush_ends_a_pattern(void **state)
{
    volume far = open_volume(state, 2048);
    situ_error error;
    for (int plane = 0; plane < PLANES; plane++) {
        check(far, plane, 3, 7);
        assert_ok(cache_flush(far.own, &error), error);
    }
    close_within(far, PLANES, 4 * 4096 + PLANES * LINE_BYTES);
}

static void break_plane(volume self, int plane)
{
    self.net->broken = (byte_range){self.net->segments->base + (uint64_t)plane * PLANE_BYTES, PLANE_BYTES};
}

static void only_a_read_of_a_broken_place_fails(void **state)
{
    enum { BROKEN = 300 };
    volume far = open_volume(state, 2048);
    uint32_t value;
    situ_error error;
    break_plane(far, BROKEN);
    for (int plane = 0; plane < PLANES; plane++) {
        if (plane == BROKEN)
            assert_int_equal(read_at(far, position_of(plane, 20, 100), &value, &error), SITU_UNAVAILABLE);
        else
            check_box(far, plane);
    }
    close_within(far, 64, SIZE_BYTES);
}

static void a_band_asks_once_for_a_broken_place(void **state)
{
    volume far = open_volume(state, 64);
    break_plane(far, PLANES - 1);
    for (int plane = 0; plane < PLANES - 1; plane++)
        check(far, plane, 3, 7);
    close_within(far, 40, SIZE_BYTES);
}

static void a_pattern_sees_writes_ahead_of_it(void **state)
{
    volume far = open_volume(state, 2048);
    situ_error error;
    for (int plane = 0; plane < PLANES - 50; plane++) {
        uint32_t value = 0;
        uint64_t ahead = position_of(plane + 50, 0, 0) * sizeof value;
        assert_ok(cache_write(far.own, far.net->segments, ahead, &value, sizeof value, &error), error);
        assert_ok(read_at(far, position_of(plane, 0, 0), &value, &error), error);
        assert_int_equal(value, plane < 50 ? position_of(plane, 0, 0) : 0);
    }
    close_within(far, 10, PLANES * LINE_BYTES * 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_box_in_each_plane),
                                       cmocka_unit_test(a_box_by_columns_and_backwards),
                                       cmocka_unit_test(series_with_strides_of_their_own),
                                       cmocka_unit_test(whole_series_of_neighbouring_places),
                                       cmocka_unit_test(a_short_pattern_wastes_little),
                                       cmocka_unit_test(a_flush_ends_a_pattern),
                                       cmocka_unit_test(only_a_read_of_a_broken_place_fails),
                                       cmocka_unit_test(a_band_asks_once_for_a_broken_place),
                                       cmocka_unit_test(a_pattern_sees_writes_ahead_of_it)};
    return cmocka_run_group_tests(tests, create_network, destroy_network);
}
