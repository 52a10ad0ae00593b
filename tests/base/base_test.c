#include "tests/unit.h"

#include "base/arena.h"
#include "base/index.h"
#include "base/table.h"
#include "base/vector.h"

static void errors_gain_context(void **state)
{
    (void)state;
    situ_error error;
    assert_int_equal(situ_fail(&error, SITU_INVALID, "byte %d", 7), SITU_INVALID);
    assert_int_equal(situ_error_prefix(&error, "class %s", "A"), SITU_INVALID);
    assert_string_equal(error.message, "class A: byte 7");
}

static void arena_gives_zeroed_memory_and_refuses_overflow(void **state)
{
    (void)state;
    arena memory = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        size_t count = random_next(&seed) % 12000;
        uint8_t *bytes = ARENA_NEW(&memory, uint8_t, count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(bytes[i]++, 0);
    }
    assert_null(arena_allocate(&memory, SIZE_MAX / 2, 4));
    assert_string_equal(arena_format(&memory, "%s-%d", "a", 1), "a-1");
    arena_release(&memory);
}

static void table_agrees_with_an_array(void **state)
{
    (void)state;
    table map = {0};
    char values[64];
    void *model[64] = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 5000; round++) {
        uint64_t key = random_next(&seed) % 64;
        assert_ptr_equal(table_get(&map, &key, sizeof key), model[key]);
        model[key] = round % 3 ? &values[round % 64] : NULL;
        if (model[key])
            assert_true(table_put(&map, &key, sizeof key, model[key]));
        else
            table_remove(&map, &key, sizeof key);
    }
    table_release(&map);
}

static void vector_keeps_its_items_as_it_grows(void **state)
{
    (void)state;
    VECTOR(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        assert_true(vector_push(&numbers, i));
    int expected = 0;
    VECTOR_EACH (number, &numbers)
        assert_int_equal(*number, expected++);
    assert_int_equal(expected, 1000);
    vector_release(&numbers);
}

static void index_agrees_with_an_array(void **state)
{
    (void)state;
    enum { ITEMS = 300, KEYS = 100 };
    bool is_in[ITEMS] = {0};
    item_index index = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        uint32_t item = (uint32_t)(random_next(&seed) % ITEMS), key = item % KEYS;
        if (is_in[item])
            index_remove(&index, key, &is_in[item]);
        else
            assert_true(index_add(&index, key, &is_in[item]));
        is_in[item] = !is_in[item];
        key = (uint32_t)(random_next(&seed) % KEYS);
        int missing = is_in[key] + is_in[key + KEYS] + is_in[key + 2 * KEYS];
        size_t skipped = 0;
        for (const bool *found; (found = index_next(&index, key, &skipped)); missing--)
            assert_true(*found && (found - is_in) % KEYS == key);
        assert_int_equal(missing, 0);
    }
    index_release(&index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_gain_context),
        cmocka_unit_test(arena_gives_zeroed_memory_and_refuses_overflow),
        cmocka_unit_test(table_agrees_with_an_array),
        cmocka_unit_test(index_agrees_with_an_array),
        cmocka_unit_test(vector_keeps_its_items_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
