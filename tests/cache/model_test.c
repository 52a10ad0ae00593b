/* Random traces of two threads against plain memory. Between flushes they keep to different targets. */
#include "tests/unit.h"

#include <string.h>

#include "tests/cache/network.h"

enum { SEGMENT_BYTES = 20011, LONGEST_BYTES = 1500, THREADS = 2, SEEDS = 150, PHASES = 6, STEPS = 120 };

typedef struct {
    uint64_t seed;
    network *net;
    uint8_t model[NETWORK_TARGETS][SEGMENT_BYTES];
} trace;

static size_t below(trace *run, size_t limit)
{
    return random_next(&run->seed) % limit;
}

static void check_read(trace *run, cache *own, cache_piece piece, bool bulk)
{
    situ_error error;
    const uint8_t *expected = run->model[piece.segment->target];
    assert_ok(bulk ? cache_read_bulk(own, &piece, 1, &error)
                   : cache_read(own, piece.segment, piece.offset, piece.data, piece.size_bytes, &error),
              error);
    assert_true(!memcmp(piece.data, expected + piece.offset, piece.size_bytes));
    cache_run held;
    if (piece.size_bytes && cache_peek(own, piece.segment, piece.offset, &held)) {
        assert_in_range(piece.offset, held.offset, held.offset + held.size_bytes - 1);
        assert_true(!memcmp(held.bytes, expected + held.offset, held.size_bytes));
    }
}

static void write_both(trace *run, cache *own, cache_piece piece, bool bulk)
{
    situ_error error;
    for (size_t i = 0; i < piece.size_bytes; i++)
        ((uint8_t *)piece.data)[i] = (uint8_t)random_next(&run->seed);
    memcpy(run->model[piece.segment->target] + piece.offset, piece.data, piece.size_bytes);
    assert_ok(bulk ? cache_write_bulk(own, &piece, 1, &error)
                   : cache_write(own, piece.segment, piece.offset, piece.data, piece.size_bytes, &error),
              error);
}

/* One access, or a scan in either direction that now and then writes just ahead of itself. */
static void step(trace *run, cache *own, const cache_segment *segment)
{
    uint8_t bytes[LONGEST_BYTES];
    cache_piece piece = {segment, 0, bytes, below(run, below(run, 4) ? 17 : LONGEST_BYTES)};
    size_t limit = SEGMENT_BYTES - piece.size_bytes + 1;
    piece.offset = below(run, limit);
    size_t kind = below(run, 8);
    if (kind < 3) {
        check_read(run, own, piece, kind == 0);
    } else if (kind < 6) {
        write_both(run, own, piece, kind == 3);
    } else if (kind == 6) {
        cache_prefetch(own, segment, piece.offset, piece.size_bytes);
    } else {
        size_t stride = below(run, 1200) - 600;
        for (size_t left = 40; left && piece.offset < limit; left--, piece.offset += stride) {
            check_read(run, own, piece, false);
            cache_piece ahead = {segment, piece.offset + stride * below(run, 8), bytes, piece.size_bytes};
            if (!below(run, 4) && ahead.offset < limit)
                write_both(run, own, ahead, false);
        }
    }
}

static cache_options random_options(trace *run)
{
    return (cache_options){.enabled = below(run, 10) > 0,
                           .block_bytes = (size_t)CACHE_MIN_BLOCK_BYTES << below(run, 9),
                           .block_count = 1 + below(run, below(run, 2) ? 20 : 300),
                           .packet_bytes = 1 + below(run, 2000),
                           .readahead = below(run, CACHE_MAX_READAHEAD + 1),
                           .is_far = below(run, 2)};
}

static void traces_agree_with_plain_memory(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        trace run = {.seed = seed, .net = network_create(seed, SEGMENT_BYTES)};
        cache *caches[THREADS];
        situ_error error;
        for (size_t thread = 0; thread < THREADS; thread++)
            caches[thread] = network_cache(run.net, random_options(&run));
        for (size_t phase = 0; phase < PHASES; phase++) {
            for (size_t i = 0; i < STEPS; i++) {
                size_t target = below(&run, NETWORK_TARGETS);
                step(&run, caches[(target + phase) % THREADS], &run.net->segments[target]);
            }
            for (size_t thread = 0; thread < THREADS; thread++)
                assert_ok(cache_flush(caches[thread], &error), error);
            for (size_t target = 0; target < NETWORK_TARGETS; target++)
                assert_true(!memcmp(run.net->memory[target], run.model[target], SEGMENT_BYTES));
        }
        for (size_t thread = 0; thread < THREADS; thread++)
            cache_destroy(caches[thread]);
        network_destroy(run.net);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(traces_agree_with_plain_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
