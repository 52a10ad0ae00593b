/* Code that walks a mapped array in any order sees its elements, and has few chunks decoded again. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "device/files/decoded_file.h"
#include "device/paging/paging.h"
#include "tests/formats/decoding/stores.h"

/* A row is not whole pages, and the array is eight times what either chunks or pages may take. */
enum { ROWS = 24, LINES = 290, COLUMNS = 300, ROW_LENGTH = LINES * COLUMNS, MEMORY_BYTES = 2 << 20 };
enum { STRIP_LENGTH = 50 * COLUMNS, WINDOW = 8, SAMPLE_STEP = 7, THREADS = 4, REOPENINGS = 1100 };

static const struct {
    const char *name;
    store_layout layout;
} stores[] = {{"by-row", {3, {ROWS, LINES, COLUMNS}, {1, LINES, COLUMNS}}},
              {"by-box", {3, {ROWS, LINES, COLUMNS}, {12, 50, 70}}},
              {"by-column", {3, {ROWS, LINES, COLUMNS}, {ROWS, 20, 20}}}};

typedef struct walk {
    void (*order)(struct walk *self);
    const volatile int32_t *elements;
    _Atomic size_t wrong_count;
} walk;

/* TSan takes the mapping of a page for a write. */
__attribute__((no_sanitize("thread"))) static void visit(walk *self, int row, int first, int end)
{
    for (int i = row * ROW_LENGTH + first; i < row * ROW_LENGTH + end; i += SAMPLE_STEP)
        if (self->elements[i] != i)
            self->wrong_count++;
}

static void by_rows(walk *self)
{
    for (int row = 0; row < ROWS; row++)
        visit(self, row, 0, ROW_LENGTH);
}

static void backwards(walk *self)
{
    for (int row = ROWS; row-- > 0;)
        visit(self, row, 0, ROW_LENGTH);
}

static void by_months(walk *self)
{
    for (int month = 0; month < 6; month++)
        for (int row = month; row < ROWS; row += 6)
            visit(self, row, 0, ROW_LENGTH);
}

static void by_columns(walk *self)
{
    for (int cell = 0; cell < ROW_LENGTH; cell += SAMPLE_STEP)
        for (int row = 0; row < ROWS; row++)
            visit(self, row, cell, cell + 1);
}

/* As a nest in phases goes. */
static void by_strips(walk *self)
{
    for (int first = 0; first < ROW_LENGTH; first += STRIP_LENGTH)
        for (int row = 0; row < ROWS; row++)
            visit(self, row, first, first + STRIP_LENGTH < ROW_LENGTH ? first + STRIP_LENGTH : ROW_LENGTH);
}

static void by_windows(walk *self)
{
    for (int last = WINDOW; last < ROWS; last++)
        for (int row = last - WINDOW; row <= last; row++)
            visit(self, row, 0, ROW_LENGTH);
}

static void one_cell(walk *self)
{
    for (int row = 0; row < ROWS; row++)
        visit(self, row, ROW_LENGTH / 2, ROW_LENGTH / 2 + 1);
}

static void run_order(const void *context)
{
    walk *self = (walk *)context;
    self->order(self);
}

static void run_guarded(void *context, size_t item)
{
    (void)item;
    ((walk *)context)->wrong_count += !mappings_guard(run_order, context);
}

static uintptr_t no_base(const device_set *set, uint32_t device)
{
    (void)set;
    (void)device;
    return 0;
}

/* cmocka puts its own handler in place for each test. */
static struct sigaction bus_handler;
static file_site site = {.memory_of = no_base};

static device_file *open_mapped(const char *name, uint64_t scratch_bytes, walk *out)
{
    decoding_request wanted = {.type = ELEMENT_INT, .limits = {MEMORY_BYTES, scratch_bytes}};
    device_file *file;
    situ_error error;
    uint64_t address;
    assert_int_equal(
        decoded_file_open(&(device_file_request){name, .decoding = &wanted}, &site, &file, &error), SITU_OK);
    assert_int_equal(file->operations->map(file, 0, &address, &error), SITU_OK);
    sigaction(SIGBUS, bus_handler.sa_sigaction ? &bus_handler : NULL,
              bus_handler.sa_sigaction ? NULL : &bus_handler);
    out->elements = (const int32_t *)address;
    return file;
}

static decoding_counts count(const char *name, void (*order)(walk *), uint64_t scratch_bytes, size_t threads)
{
    walk job = {.order = order};
    device_file *file = open_mapped(name, scratch_bytes, &job);
    workers *pool = workers_create((unsigned)threads);
    workers_run(pool, threads, run_guarded, &job);
    workers_destroy(pool);
    assert_int_equal(job.wrong_count, 0);
    decoding_counts counts;
    assert_int_equal(file->operations->take_counts(file, &counts, &(situ_error){0}), SITU_OK);
    file->operations->close(file);
    return counts;
}

static void check_tenths(decoding_counts counts, uint64_t most)
{
    assert_in_range(counts.decode_count * 10, counts.chunk_count * 10, counts.chunk_count * most);
}

static void each_order_decodes_about_once(void **state)
{
    (void)state;
    if (!stores_have_scratch())
        skip();
    for (size_t i = 0; i < sizeof stores / sizeof *stores; i++) {
        check_tenths(count(stores[i].name, by_rows, UINT64_MAX, 1), 12);
        check_tenths(count(stores[i].name, backwards, UINT64_MAX, 1), 13);
        check_tenths(count(stores[i].name, by_months, UINT64_MAX, 1), 14);
        check_tenths(count(stores[i].name, by_columns, UINT64_MAX, 1), 18);
        check_tenths(count(stores[i].name, by_strips, UINT64_MAX, 1), 14);
        check_tenths(count(stores[i].name, by_windows, UINT64_MAX, 1), 28);
    }
}

/* A chunk for each read would be 24 times, or more. */
static void without_scratch_a_chunk_serves_several_rows(void **state)
{
    (void)state;
    decoding_counts counts = count("by-column", by_rows, 0, 1);
    assert_int_equal(counts.scratch_bytes, 0);
    assert_true(counts.crowded_count > 0);
    check_tenths(counts, 200);
    check_tenths(count("by-column", backwards, 0, 1), 400);
    check_tenths(count("by-row", by_rows, 0, 1), 12);
}

static void a_few_elements_decode_few_chunks(void **state)
{
    (void)state;
    assert_in_range(count("by-column", one_cell, UINT64_MAX, 1).chunk_count, 1, 2 * COLUMNS / 20);
}

static void threads_see_the_same(void **state)
{
    (void)state;
    count("by-box", by_rows, UINT64_MAX, THREADS);
    count("by-row", by_windows, UINT64_MAX, THREADS);
    count("by-row", by_windows, 3 * (uint64_t)MEMORY_BYTES, THREADS);
    count("by-box", by_months, 0, THREADS);
}

static void first_element(walk *self)
{
    visit(self, 0, 0, 1);
}

/* Each array has the addresses of the one before, and threads race for its first page. */
static void lost_races_do_not_add_up(void **state)
{
    (void)state;
    stores_write("small", &(store_layout){1, {100}, {100}}, 0);
    workers *pool = workers_create(THREADS);
    for (int i = 0; i < REOPENINGS; i++) {
        walk job = {.order = first_element};
        device_file *file = open_mapped("small", 0, &job);
        workers_run(pool, THREADS, run_guarded, &job);
        assert_true(paging_supply((uintptr_t)job.elements, &(situ_error){0}));
        assert_int_equal(job.wrong_count, 0);
        file->operations->close(file);
    }
    workers_destroy(pool);
}

static void first_rows(walk *self)
{
    for (int row = 0; row < ROWS - 2; row++)
        visit(self, row, 0, ROW_LENGTH);
}

static void only_a_chunk_that_is_reached_fails(void **state)
{
    (void)state;
    stores_write("broken", &stores[0].layout, 0);
    assert_int_equal(truncate("broken/23.0.0", 10), 0);
    walk job = {.order = first_rows};
    device_file *file = open_mapped("broken", 0, &job);
    situ_error error;
    assert_true(mappings_guard(run_order, &job));
    job.order = by_rows;
    assert_false(mappings_guard(run_order, &job));
    guard_outcome outcome = {0};
    mappings_note_abandoned(&outcome);
    assert_int_equal(mappings_settle(site.mappings, &outcome, &error), SITU_INVALID);
    assert_non_null(strstr(error.message, "'broken': the chunk at [23, 0, 0]"));
    assert_int_equal(job.wrong_count, 0);
    file->operations->close(file);
}

static int begin(void **state)
{
    int failure = stores_begin(state);
    for (size_t i = 0; !failure && i < sizeof stores / sizeof *stores; i++)
        stores_write(stores[i].name, &stores[i].layout, 0);
    site.mappings = mappings_create();
    return failure;
}

static int end(void **state)
{
    mappings_destroy(site.mappings);
    return stores_end(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_order_decodes_about_once),
                                       cmocka_unit_test(without_scratch_a_chunk_serves_several_rows),
                                       cmocka_unit_test(a_few_elements_decode_few_chunks),
                                       cmocka_unit_test(threads_see_the_same),
                                       cmocka_unit_test(lost_races_do_not_add_up),
                                       cmocka_unit_test(only_a_chunk_that_is_reached_fails)};
    return cmocka_run_group_tests(tests, begin, end);
}
