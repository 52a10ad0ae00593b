/* Each forbidden litmus test that the ranks suffice for, with its variables on every choice of owners. */
#include <mpi.h>

#include "tests/cache/litmus.h"
#include "tests/pgas/check.h"
#include "tests/unit.h"

enum { BLOCK = 1024, ROUNDS = 32 };

static bool perform(situ_shared *array, size_t i, litmus_step step)
{
    switch (step.action) {
    case LITMUS_READ:
        return (step.strict ? situ_get_strict_i64 : situ_get_i64)(array, i) == step.value;
    case LITMUS_WRITE:
        (step.strict ? situ_put_strict_i64 : situ_put_i64)(array, i, step.value);
        break;
    case LITMUS_FENCE:
        situ_fence();
        break;
    case LITMUS_NOTIFY:
        situ_notify();
        break;
    case LITMUS_WAIT:
        situ_wait();
        break;
    }
    return true;
}

/* A round has variables of its own. Extra relaxed reads allow no new outcome, and leave stale copies. */
static bool run_round(const litmus_test *test, situ_shared *array, size_t round, uint64_t *seed)
{
    size_t ranks = (size_t)situ_pgas_ranks(), thread = (size_t)situ_pgas_rank();
    size_t owners[LITMUS_VARIABLES] = {round % ranks, round / ranks % ranks, round / ranks / ranks % ranks};
    size_t places[LITMUS_VARIABLES];
    for (size_t variable = 0; variable < LITMUS_VARIABLES; variable++)
        places[variable] = owners[variable] * BLOCK + round * LITMUS_VARIABLES + variable;
    bool as_in_trace = true;
    for (size_t i = 0; i < test->step_counts[thread]; i++) {
        if (random_next(seed) % 2)
            (void)situ_get_i64(array, places[random_next(seed) % LITMUS_VARIABLES]);
        litmus_step step = test->steps[thread][i];
        as_in_trace = perform(array, places[step.variable], step) && as_in_trace;
    }
    return as_in_trace;
}

void check_litmus_tests(void)
{
    uint64_t seed = (uint64_t)situ_pgas_rank();
    for (size_t index = 0; index < LITMUS_TESTS; index++) {
        litmus_test test = litmus_get(index);
        if (test.allowed || test.thread_count > (size_t)situ_pgas_ranks())
            continue;
        situ_shared *array = situ_shared_alloc((size_t)situ_pgas_ranks() * BLOCK, sizeof(int64_t), BLOCK);
        uint64_t rounds_as_in_trace = 0;
        for (size_t round = 0; round < ROUNDS; round++)
            rounds_as_in_trace |= (uint64_t)run_round(&test, array, round, &seed) << round;
        situ_shared_free(array);
        MPI_Allreduce(MPI_IN_PLACE, &rounds_as_in_trace, 1, MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
        if (rounds_as_in_trace)
            (void)fprintf(stderr, "litmus test %s shows its forbidden outcome\n", test.name);
        CHECK(!rounds_as_in_trace);
    }
}
