/* Random runs of random arrays, of one file and of several, have the elements that belong there. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#include "formats/decoding/file_pattern.h"
#include "formats/decoding/reading.h"
#include "tests/formats/decoding/stores.h"

enum { ARRAYS = 120, READS = 30, MOST_RANGES = 3, MOST_LENGTH = 4 * 9 * 9 * 9 * 9 };

static unsigned seed = 1;

static uint64_t below(uint64_t end)
{
    return (uint64_t)rand_r(&seed) % end;
}

static uint64_t write_files(int number, join_kind join)
{
    store_layout layout = {.rank = below(STORE_MOST_RANK) + (join != JOIN_STACK || below(4))};
    layout.rank = layout.rank ? layout.rank : join == JOIN_CONCATENATE;
    for (size_t d = 0; d < layout.rank; d++)
        layout.dimensions[d] = 1 + below(9);
    uint64_t length = 0;
    for (int file = 0, count = join == JOIN_NONE ? 1 : 1 + (int)below(4); file < count; file++) {
        for (size_t d = 0; d < layout.rank; d++)
            layout.chunk[d] = 1 + below(layout.rank > 2 ? 6 : 11) + (layout.rank > 3);
        if (join == JOIN_CONCATENATE)
            layout.dimensions[0] = below(10);
        char name[40];
        snprintf(name, sizeof name, "a%d-%d", number, 5 * file);
        length += stores_write(name, &layout, length);
    }
    return length;
}

static void check_read(decoded_array *array, uint64_t length)
{
    static int32_t found[MOST_RANGES * MOST_LENGTH];
    byte_range ranges[MOST_RANGES];
    size_t count = 1 + below(MOST_RANGES);
    for (size_t i = 0; i < count; i++) {
        uint64_t first = below(length + 1);
        ranges[i] = (byte_range){4 * first, 4 * below(length - first + 1)};
    }
    situ_error error;
    assert_int_equal(decoded_array_read(array, 0, ranges, count, true, (uint8_t *)found, &error), SITU_OK);
    const int32_t *next = found;
    for (size_t i = 0; i < count; i++)
        for (uint64_t k = 0; k < ranges[i].size_bytes / 4; k++)
            assert_int_equal(*next++, ranges[i].address / 4 + k);
}

static void runs_have_their_elements(void **state)
{
    (void)state;
    for (int number = 0; number < ARRAYS; number++) {
        decoding_request request = {.type = ELEMENT_INT, .join = (join_kind)(number % JOIN_KIND_COUNT)};
        uint64_t length = write_files(number, request.join);
        char path[40];
        snprintf(path, sizeof path, "a%d-%s", number, request.join == JOIN_NONE ? "0" : "*");
        decoded_array *array;
        situ_error error;
        assert_int_equal(decoded_array_open(path, &request, &array, &error), SITU_OK);
        assert_int_equal(array->description.shape.length, length);
        for (int i = 0; i < READS; i++)
            check_read(array, length);
        assert_int_equal(
            decoded_array_read(array, 4, &(byte_range){4 * length, 4}, 1, true, (uint8_t[4]){0}, &error),
            SITU_INVALID);
        decoded_array_close(array);
    }
}

static void numbers_in_names_count_by_value(void **state)
{
    (void)state;
    static const char *const names[] = {
        "n0", "n08", "n8", "n009", "n10", "n10.9x", "n10.10", "n99999999999999999999999", "na"};
    enum { COUNT = sizeof names / sizeof *names };
    for (size_t i = 0; i < COUNT; i++)
        stores_write(names[i * 4 % COUNT], &(store_layout){0}, 0);
    arena memory = {0};
    name_list found = {0};
    situ_error error;
    assert_int_equal(file_pattern_expand("{n1*,n*}", &memory, &found, &error), SITU_OK);
    assert_int_equal(found.count, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_string_equal(found.items[i], names[i]);
    assert_int_equal(file_pattern_expand("{,}{,}{,}{,}{,}{,}{,}{,}{,}{,}{,}{,}{,}", &memory, &found, &error),
                     SITU_LIMIT);
    vector_release(&found);
    arena_release(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_have_their_elements),
                                       cmocka_unit_test(numbers_in_names_count_by_value)};
    return cmocka_run_group_tests(tests, stores_begin, stores_end);
}
