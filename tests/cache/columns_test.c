/* Walks down the columns of tables that the blocks cannot hold. */
#include "tests/unit.h"

#include <string.h>

#include "tests/cache/network.h"

enum { BLOCKS = 64, CAPACITY_BYTES = BLOCKS * 4096 };

typedef struct {
    network *net;
    cache *own;
    uint8_t *model;
    size_t rows, row_bytes, element_bytes, size_bytes;
    uint64_t seed;
} matrix;

static matrix matrix_create(uint64_t seed, size_t rows, size_t columns, size_t element_bytes)
{
    cache_options options = CACHE_DEFAULT_OPTIONS;
    options.block_count = BLOCKS;
    matrix made = {
        .rows = rows, columns * element_bytes, element_bytes, rows * columns * element_bytes, seed};
    made.net = network_create(seed, made.size_bytes);
    made.own = network_cache(made.net, options);
    made.model = malloc(made.size_bytes);
    assert_non_null(made.model);
    for (size_t i = 0; i < made.size_bytes; i++)
        made.net->memory[0][i] = made.model[i] = (uint8_t)random_next(&made.seed);
    return made;
}

static void matrix_destroy(matrix *self)
{
    cache_destroy(self->own);
    network_destroy(self->net);
    free(self->model);
}

static void check_element(const matrix *self, size_t row, size_t column)
{
    uint8_t bytes[sizeof(uint64_t)];
    size_t offset = row * self->row_bytes + column * self->element_bytes;
    situ_error error;
    assert_ok(cache_read_element(self->own, self->net->segments, offset, bytes, self->element_bytes, &error),
              error);
    assert_true(!memcmp(bytes, self->model + offset, self->element_bytes));
}

static void walk(const matrix *self, size_t column)
{
    for (size_t row = 0; row < self->rows; row++)
        check_element(self, row, column);
}

static void all_columns_cost_about_one_reading(void **state)
{
    (void)state;
    matrix table = matrix_create(1, 12000, 64, sizeof(float));
    for (size_t column = 0; column < 64; column++)
        walk(&table, column);
    assert_in_range(cache_get_counters(table.own)->bytes_read, table.size_bytes, table.size_bytes * 3 / 2);
    assert_in_range(cache_get_counters(table.own)->messages, 1, 100);
    matrix_destroy(&table);
}

static void two_columns_cost_little_more_than_themselves(void **state)
{
    (void)state;
    matrix table = matrix_create(2, 12000, 200, sizeof(float));
    for (size_t row = table.rows; row-- > 0;) {
        check_element(&table, row, 7);
        check_element(&table, row, 150);
    }
    assert_in_range(cache_get_counters(table.own)->bytes_read, 1, 3 * CAPACITY_BYTES);
    matrix_destroy(&table);
}

static void a_scan_gets_its_blocks_back(void **state)
{
    (void)state;
    matrix table = matrix_create(3, 3000, 64, sizeof(float));
    cache_run held;
    walk(&table, 0);
    walk(&table, 1);
    for (size_t column = 0; column < 200; column++)
        check_element(&table, 0, column);
    assert_true(cache_peek(table.own, table.net->segments, 199 * sizeof(float), &held));
    matrix_destroy(&table);
}

static size_t below(matrix *self, size_t limit)
{
    return random_next(&self->seed) % limit;
}

/* Through the cache, or by another user before a flush. */
static void write_near(matrix *self, size_t row)
{
    size_t offset = (row * self->row_bytes + below(self, 8 * self->row_bytes)) % self->size_bytes;
    cache_piece piece = {self->net->segments, offset, self->model + offset,
                         1 + below(self, 3 * self->row_bytes)};
    piece.size_bytes =
        piece.size_bytes < self->size_bytes - offset ? piece.size_bytes : self->size_bytes - offset;
    for (size_t i = 0; i < piece.size_bytes; i++)
        self->model[offset + i] = (uint8_t)below(self, 256);
    situ_error error;
    if (below(self, 20) == 0) {
        assert_ok(cache_settle(self->own, &error), error);
        memcpy(self->net->memory[0] + offset, piece.data, piece.size_bytes);
    } else {
        assert_ok(below(self, 2)
                      ? cache_write_bulk(self->own, &piece, 1, &error)
                      : cache_write(self->own, piece.segment, offset, piece.data, piece.size_bytes, &error),
                  error);
    }
}

static void walks_see_every_write(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        size_t columns = 33 + seed * 29;
        matrix table = matrix_create(seed, (1500000 >> seed % 4) / columns, columns, (size_t)1 << seed % 4);
        for (size_t turn = 0, column = 0; turn < 24; turn++) {
            size_t step = 1 + (below(&table, 6) == 0);
            column = below(&table, 4) ? (column + 1) % columns : below(&table, columns);
            for (size_t row = 0; row < table.rows; row += step) {
                check_element(&table, seed % 3 ? row : table.rows - 1 - row, column);
                if (below(&table, 500) == 0)
                    write_near(&table, row);
            }
        }
        matrix_destroy(&table);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_columns_cost_about_one_reading),
                                       cmocka_unit_test(two_columns_cost_little_more_than_themselves),
                                       cmocka_unit_test(a_scan_gets_its_blocks_back),
                                       cmocka_unit_test(walks_see_every_write)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
