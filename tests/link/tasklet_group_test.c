/* The tasklets of a loop nest's kernel start and meet cheaply, and their locks exclude. */
#include <stdio.h>

#include "tests/link/rig.h"

enum { ROUNDS = 10, MOST_ROUND_CYCLES = 1200, SUM_OF_ONE_ROUND = 20 * (14 * 15 / 2) };

extern const char tasklet_group_text[];

static uint64_t cycles_of(rig *dpu, uint32_t address, uint64_t rounds)
{
    uint64_t before = counter_get(&dpu->counters, COUNTER_CYCLES);
    rig_call(dpu, address, rounds, 0);
    return counter_get(&dpu->counters, COUNTER_CYCLES) - before;
}

static void a_group_is_cheap_and_orderly(void **state)
{
    rig dpu;
    rig_open(&dpu, *state);
    uint32_t address = rig_address(rig_add(&dpu, tasklet_group_text), "run_rounds");
    assert_int_equal(rig_call(&dpu, address, 3, 1), 3 * SUM_OF_ONE_ROUND);
    cycles_of(&dpu, address, 1);
    uint64_t cycles = (cycles_of(&dpu, address, 1 + ROUNDS) - cycles_of(&dpu, address, 1)) / ROUNDS;
    printf("starting 15 tasklets and waiting for all: %llu cycles\n", (unsigned long long)cycles);
    assert_in_range(cycles, 1, MOST_ROUND_CYCLES);
    rig_close(&dpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_group_is_cheap_and_orderly, "v1A"),
        cmocka_unit_test_prestate(a_group_is_cheap_and_orderly, "v1B"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
