/* Counts of messages and bytes, failures, and the faults that Chapel's cache has had. */
#include "tests/unit.h"

#include <string.h>

#include "tests/cache/network.h"

enum { BLOCK = 4096, BLOCKS = 1024, SEGMENT_BYTES = BLOCKS * BLOCK + 24, WORDS = SEGMENT_BYTES / 8 };

typedef struct {
    network *net;
    cache *own;
    const cache_segment *segment;
    const cache_counters *counters;
    situ_error error;
} fixture;

static void use_cache(fixture *f, size_t block_count, bool enabled)
{
    cache_options options = CACHE_DEFAULT_OPTIONS;
    options.block_count = block_count;
    options.enabled = enabled;
    cache_destroy(f->own);
    f->own = network_cache(f->net, options);
    f->counters = cache_get_counters(f->own);
}

static int set_up(void **state)
{
    fixture *f = test_calloc(1, sizeof *f);
    f->net = network_create(1, SEGMENT_BYTES);
    f->segment = &f->net->segments[0];
    for (uint64_t word = 0; word < WORDS; word++)
        memcpy(f->net->memory[0] + word * 8, &word, 8);
    use_cache(f, (size_t)2 * BLOCKS, true);
    *state = f;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    cache_destroy(f->own);
    network_destroy(f->net);
    test_free(f);
    return 0;
}

static uint64_t get(fixture *f, uint64_t word)
{
    uint64_t value = 0;
    assert_ok(cache_read(f->own, f->segment, word * 8, &value, 8, &f->error), f->error);
    return value;
}

static void put(fixture *f, uint64_t word, uint64_t value)
{
    assert_ok(cache_write(f->own, f->segment, word * 8, &value, 8, &f->error), f->error);
}

static void flush(fixture *f)
{
    assert_ok(cache_flush(f->own, &f->error), f->error);
}

/* The network fails the test if readahead leaves the segment, whose last block is partial. */
static void scans_in_both_directions_read_ahead_inside_the_segment(void **state)
{
    fixture *f = *state;
    for (uint64_t word = 0; word < WORDS; word++)
        assert_int_equal(get(f, word), word);
    flush(f);
    for (uint64_t word = WORDS; word--;)
        assert_int_equal(get(f, word), word);
    assert_in_range(f->counters->messages, 2, 2 * (BLOCKS / 64 + 12));
    assert_int_equal(f->counters->bytes_read, 2 * SEGMENT_BYTES);
    assert_int_equal(f->counters->readaheads_used, f->counters->readaheads);
    assert_int_equal(f->counters->hits + f->counters->misses, 2 * WORDS);
    assert_in_range(f->counters->readaheads_waited, 1, f->counters->messages);
}

static void interleaved_scans_are_each_followed(void **state)
{
    fixture *f = *state;
    for (uint64_t word = 0; word < WORDS / 4; word++)
        for (uint64_t part = 0; part < 4; part++)
            (void)get(f, part * (WORDS / 4) + word);
    assert_in_range(f->counters->messages, 4, 4 * 16);
}

static void a_strided_scan_gathers_lines(void **state)
{
    fixture *f = *state;
    for (uint64_t word = 5; word < WORDS; word += 1100)
        assert_int_equal(get(f, word), word);
    assert_in_range(f->counters->messages, 1, 20);
    assert_in_range(f->counters->bytes_read, 1, 4 * BLOCK + WORDS / 1100 * 64);
}

static void reads_without_reuse_fetch_lines_and_nothing_ahead(void **state)
{
    fixture *f = *state;
    use_cache(f, 32, true);
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++)
        (void)get(f, random_next(&seed) % WORDS);
    assert_in_range(f->counters->bytes_read, 1, 5000 * 160);
    assert_in_range(f->counters->readaheads, 0, 25);
    assert_in_range(f->counters->evictions, 4000, 5000);
}

static void random_reads_with_reuse_fetch_blocks(void **state)
{
    fixture *f = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++)
        (void)get(f, random_next(&seed) % WORDS);
    assert_in_range(f->counters->misses, 1, 2 * BLOCKS);
}

static void a_short_scan_wastes_little(void **state)
{
    fixture *f = *state;
    for (uint64_t word = 0; word < 5 * BLOCK / 8; word++)
        (void)get(f, word);
    assert_in_range(f->counters->readaheads - f->counters->readaheads_used, 0, 2 * 5);
}

static void contiguous_writes_coalesce_and_scattered_ones_pack(void **state)
{
    fixture *f = *state;
    for (uint64_t word = 0; word < 1000; word++)
        put(f, word, 7);
    flush(f);
    assert_int_equal(f->counters->writes_coalesced, 999);
    assert_int_equal(f->counters->messages, 1);
    for (uint64_t i = 0; i < 1000; i++)
        put(f, i * 397 % WORDS, 8);
    flush(f);
    assert_int_equal(f->counters->messages, 2);
    assert_int_equal(f->counters->bytes_read, 0);
}

static void a_miss_sends_only_the_writes_that_it_would_lose(void **state)
{
    fixture *f = *state;
    put(f, 0, 7);
    put(f, WORDS - 1, 8);
    assert_int_equal(get(f, WORDS / 2), WORDS / 2);
    assert_int_equal(f->counters->bytes_written, 0);
    assert_int_equal(get(f, 0), 7);
    assert_int_equal(f->counters->bytes_written, 16);
}

static void a_copy_round_the_cache_leaves_nothing_stale(void **state)
{
    fixture *f = *state;
    uint64_t words[2] = {70, 80};
    cache_piece piece = {f->segment, BLOCK - 8, words, sizeof words};
    (void)get(f, BLOCK / 8 - 1);
    cache_prefetch(f->own, f->segment, BLOCK, BLOCK);
    assert_ok(cache_write_bulk(f->own, &piece, 1, &f->error), f->error);
    assert_int_equal(get(f, BLOCK / 8 - 1), 70);
    assert_int_equal(get(f, BLOCK / 8), 80);
    put(f, BLOCK / 8, 90);
    assert_ok(cache_read_bulk(f->own, &piece, 1, &f->error), f->error);
    assert_int_equal(words[1], 90);
}

static void a_bulk_transfer_is_not_chopped_or_stored(void **state)
{
    fixture *f = *state;
    cache_piece piece = {f->segment, 0, f->net->memory[1], SEGMENT_BYTES};
    cache_run run;
    assert_ok(cache_read_bulk(f->own, &piece, 1, &f->error), f->error);
    assert_ok(cache_write_bulk(f->own, &piece, 1, &f->error), f->error);
    assert_int_equal(f->counters->messages, 2);
    assert_false(cache_peek(f->own, f->segment, 0, &run));
}

static void a_flush_discards_fetches_under_way_without_waiting(void **state)
{
    fixture *f = *state;
    cache_prefetch(f->own, f->segment, 0, BLOCK);
    while (f->net->waiting.count)
        network_tick(f->net);
    f->net->memory[0][0] = 9;
    flush(f);
    assert_int_equal(f->net->unfinished, 1);
    assert_int_equal(get(f, 0), 9);
    assert_ok(cache_settle(f->own, &f->error), f->error);
    assert_int_equal(f->net->unfinished, 0);
}

static void enter_again(void *context)
{
    fixture *f = context;
    uint64_t value = 1;
    situ_error error;
    assert_int_equal(cache_read(f->own, f->segment, 0, &value, 8, &error), SITU_INVALID);
    assert_int_equal(cache_write(f->own, f->segment, 0, &value, 8, &error), SITU_INVALID);
    assert_int_equal(cache_flush(f->own, &error), SITU_INVALID);
    assert_non_null(strstr(error.message, "entered again"));
}

static void entering_during_a_wait_is_refused_and_harmless(void **state)
{
    fixture *f = *state;
    f->net->meanwhile = enter_again;
    f->net->context = f;
    put(f, 1, 7);
    assert_int_equal(get(f, 0), 0);
    assert_int_equal(get(f, 1), 7);
}

static void with_the_cache_off_each_access_is_one_message(void **state)
{
    fixture *f = *state;
    use_cache(f, BLOCKS, false);
    put(f, 1, 7);
    assert_int_equal(get(f, 1) + get(f, 1), 14);
    assert_int_equal(f->counters->messages, 3);
    assert_int_equal(f->counters->bytes_read, 16);
}

static void a_failed_read_may_be_tried_again(void **state)
{
    fixture *f = *state;
    uint64_t value;
    f->net->reads_fail = true;
    cache_prefetch(f->own, f->segment, 0, BLOCK);
    assert_int_equal(cache_read(f->own, f->segment, 8, &value, 8, &f->error), SITU_UNAVAILABLE);
    f->net->reads_fail = false;
    assert_int_equal(get(f, 1), 1);
}

static void a_failed_write_is_never_forgotten(void **state)
{
    fixture *f = *state;
    put(f, 1, 7);
    f->net->writes_fail = true;
    cache_prefetch(f->own, f->segment, 0, BLOCK);
    f->net->writes_fail = false;
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(cache_flush(f->own, &f->error), SITU_UNAVAILABLE);
        assert_string_equal(f->error.message, "the link is down");
    }
}

static void bad_sizes_are_named(void **state)
{
    fixture *f = *state;
    static const char *const cases[][2] = {
        {"1000", "power of two"}, {"4", "from 8 to"}, {"-8", "SITU_CACHE_BLOCK_BYTES"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cache_options options = CACHE_DEFAULT_OPTIONS;
        setenv("SITU_CACHE_BLOCK_BYTES", cases[i][0], 1);
        assert_int_equal(cache_options_from_environment(&options, &f->error), SITU_INVALID);
        assert_non_null(strstr(f->error.message, cases[i][1]));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scans_in_both_directions_read_ahead_inside_the_segment),
        TEST(interleaved_scans_are_each_followed),
        TEST(a_strided_scan_gathers_lines),
        TEST(reads_without_reuse_fetch_lines_and_nothing_ahead),
        TEST(random_reads_with_reuse_fetch_blocks),
        TEST(a_short_scan_wastes_little),
        TEST(contiguous_writes_coalesce_and_scattered_ones_pack),
        TEST(a_miss_sends_only_the_writes_that_it_would_lose),
        TEST(a_copy_round_the_cache_leaves_nothing_stale),
        TEST(a_bulk_transfer_is_not_chopped_or_stored),
        TEST(a_flush_discards_fetches_under_way_without_waiting),
        TEST(entering_during_a_wait_is_refused_and_harmless),
        TEST(with_the_cache_off_each_access_is_one_message),
        TEST(a_failed_read_may_be_tried_again),
        TEST(a_failed_write_is_never_forgotten),
        TEST(bad_sizes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
