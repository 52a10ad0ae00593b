/* Threads take turns by a seed, also while one of them waits for the network. */
#include "tests/unit.h"

#include "tests/cache/litmus.h"
#include "tests/cache/network.h"

enum { BLOCK_BYTES = 64, SEGMENT_BYTES = 32 * BLOCK_BYTES, SEEDS = 600 };

typedef enum { SAME_BLOCK, SAME_OWNER, OWN_OWNERS, PLACEMENTS } placement;

typedef struct {
    const litmus_test *test;
    network *net;
    placement where;
    bool synchronises; /* if not, strict accesses are relaxed and the rest do nothing */
    cache *caches[LITMUS_THREADS];
    size_t next_step[LITMUS_THREADS];
    bool running[LITMUS_THREADS];
    size_t notified, ended;
    bool as_in_trace;
} trial;

static cache_piece locate(const trial *run, size_t variable, int64_t *value)
{
    return (cache_piece){&run->net->segments[run->where == OWN_OWNERS ? variable : 0],
                         run->where == SAME_BLOCK ? variable * sizeof *value : (4 + variable) * BLOCK_BYTES,
                         value, sizeof *value};
}

static situ_status perform(trial *run, cache *own, litmus_step step, situ_error *error)
{
    int64_t value = step.value;
    cache_piece piece = locate(run, step.variable, &value);
    bool strict = step.strict && run->synchronises;
    if (step.action == LITMUS_WRITE)
        return strict ? cache_write_strict(own, &piece, error)
                      : cache_write(own, piece.segment, piece.offset, &value, sizeof value, error);
    if (step.action != LITMUS_READ)
        return run->synchronises ? cache_flush(own, error) : SITU_OK;
    SITU_TRY(strict ? cache_read_strict(own, &piece, error)
                    : cache_read(own, piece.segment, piece.offset, &value, sizeof value, error));
    run->as_in_trace = run->as_in_trace && value == step.value;
    return SITU_OK;
}

/* Extra relaxed reads allow no new outcome, and leave stale copies and fetches under way. */
static void stir(trial *run, cache *own)
{
    int64_t value;
    situ_error error;
    uint64_t choice = random_next(&run->net->seed);
    cache_piece piece = locate(run, choice % LITMUS_VARIABLES, &value);
    if (choice >> 60 < 4)
        assert_ok(cache_read(own, piece.segment, piece.offset, &value, sizeof value, &error), error);
    else if (choice >> 60 < 8)
        cache_prefetch(own, piece.segment, 0, SEGMENT_BYTES / 4);
}

static void take_turn(void *context)
{
    trial *run = context;
    size_t thread = random_next(&run->net->seed) % run->test->thread_count;
    if (run->running[thread] || run->next_step[thread] == run->test->step_counts[thread])
        return;
    litmus_step step = run->test->steps[thread][run->next_step[thread]];
    if (step.action == LITMUS_WAIT && run->notified < run->test->thread_count)
        return;
    situ_error error;
    run->running[thread] = true;
    stir(run, run->caches[thread]);
    assert_ok(perform(run, run->caches[thread], step, &error), error);
    run->running[thread] = false;
    run->notified += step.action == LITMUS_NOTIFY;
    run->ended += ++run->next_step[thread] == run->test->step_counts[thread];
    network_tick(run->net);
}

static bool shows_outcome(const litmus_test *test, uint64_t seed, bool synchronises)
{
    trial run = {.test = test,
                 .net = network_create(seed, SEGMENT_BYTES),
                 .where = (placement)(seed % PLACEMENTS),
                 .synchronises = synchronises,
                 .as_in_trace = true};
    run.net->meanwhile = take_turn;
    run.net->context = &run;
    for (size_t thread = 0; thread < test->thread_count; thread++)
        run.caches[thread] =
            network_cache(run.net, (cache_options){true, BLOCK_BYTES, 16, seed % 2 ? 1 : 256, 2, false});
    while (run.ended < test->thread_count)
        take_turn(&run);
    for (size_t thread = 0; thread < test->thread_count; thread++)
        cache_destroy(run.caches[thread]);
    network_destroy(run.net);
    return run.as_in_trace;
}

static void no_forbidden_outcome_appears(void **state)
{
    (void)state;
    for (size_t index = 0; index < LITMUS_TESTS; index++) {
        litmus_test test = litmus_get(index);
        for (uint64_t seed = 0; seed < SEEDS && !test.allowed; seed++)
            if (shows_outcome(&test, seed, true))
                fail_msg("test %s shows its forbidden outcome with seed %d", test.name, (int)seed);
    }
}

static void the_trials_catch_a_cache_that_does_not_synchronise(void **state)
{
    (void)state;
    static const size_t caught[] = {10, 11, 13, 15, 16, 17};
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        litmus_test test = litmus_get(caught[i]);
        uint64_t seed = 0;
        while (seed < SEEDS && !shows_outcome(&test, seed, false))
            seed++;
        assert_false(test.allowed);
        assert_in_range(seed, 0, SEEDS - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_forbidden_outcome_appears),
        cmocka_unit_test(the_trials_catch_a_cache_that_does_not_synchronise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
