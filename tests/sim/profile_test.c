/* The profile accounts for all work, by the code that did it, and changes nothing. */
#include "tests/sim/rig.h"

enum { ADDRESSES = 64, GENERATION_ADDRESS = 0x100, TASKLETS = 16, PASSES = 50 };

typedef struct {
    sim_work by_address[ADDRESSES];
    sim_work launches;
} profile;

/* A program says in WRAM which code it has loaded, as Situ's pager does. */
static uint32_t locate(void *context, const uint8_t *wram, uint32_t pc)
{
    (void)context;
    return (pc + wram[GENERATION_ADDRESS]) % ADDRESSES;
}

static void collect(void *context, uint32_t dpu, const sim_cost *costs, const uint16_t *pcs, size_t count,
                    const sim_work *launch)
{
    (void)dpu;
    profile *seen = context;
    for (size_t i = 0; i < count; i++)
        sim_work_add(&seen->by_address[costs[pcs[i]].address], &costs[pcs[i]].work);
    if (launch)
        sim_work_add(&seen->launches, launch);
}

static void it_adds_up_to_the_counters_of_an_unprofiled_run(void **state)
{
    (void)state;
    const dpu_instruction code[] = {BOOT_TASKLETS(TASKLETS),
                                    MOVE(2, PASSES),
                                    RI(LSL, 0, DPU_ID, 4),
                                    DMA(LDMA, 0, 0, 16), /* 4 */
                                    BIT(ACQUIRE, DPU_ZERO, 1, IF(NZ, 5)),
                                    MOVE(3, 20),
                                    RI(ADD, 3, 3, -1, IF(NZ, 7)),
                                    BIT(RELEASE, DPU_ZERO, 1, IF(NZ, 9)),
                                    RI(ADD, 2, 2, -1, IF(NZ, 4)),
                                    STOP};
    profile seen = {0};
    rig plain;
    rig profiled;
    rig_run(&plain, (sim_options){0}, code, COUNT_OF(code));
    rig_run(&profiled, (sim_options){.profiler = &(sim_profiler){locate, collect, &seen}}, code,
            COUNT_OF(code));
    assert_memory_equal(&plain.counters, &profiled.counters, sizeof plain.counters);
    sim_work total = {0};
    for (size_t i = 0; i < ADDRESSES; i++)
        sim_work_add(&total, &seen.by_address[i]);
    uint64_t cycles = rig_counter(&plain, COUNTER_CYCLES);
    assert_int_equal(total.instructions, rig_counter(&plain, COUNTER_INSTRUCTIONS));
    assert_in_range(total.cycles >> SIM_CYCLE_FRACTION_BITS, cycles * 97 / 100, cycles * 103 / 100);
    assert_int_equal(seen.launches.cycles, cycles);
    assert_int_equal(seen.by_address[7].instructions, TASKLETS * PASSES * 20);
    assert_int_equal(seen.by_address[4].dma_count, TASKLETS * PASSES);
    assert_int_equal(seen.by_address[4].dma_bytes, rig_counter(&plain, COUNTER_DMA_BYTES));
    rig_close(&plain);
    rig_close(&profiled);
}

static void code_that_replaces_other_code_has_its_own_account(void **state)
{
    (void)state;
    const dpu_instruction code[] = {MOVE(0, 9 * 8),
                                    MOVE(1, 32),
                                    RI(CALL, 23, DPU_ZERO, 9),
                                    RI(CALL, 23, DPU_ZERO, 9),
                                    DMA(LDMAI, 0, 1, 8),
                                    STORE(SB, DPU_ZERO, GENERATION_ADDRESS, 1),
                                    RI(CALL, 23, DPU_ZERO, 9),
                                    STOP,
                                    STOP,
                                    RI(CALL, DPU_ZERO, 23, 0)};
    uint64_t word = 0;
    assert_true(assemble(&code[9], 1, &word));
    profile seen = {0};
    const sim_profiler profiler = {locate, collect, &seen};
    rig test;
    rig_open(&test, (sim_options){.garbage = true, .profiler = &profiler});
    rig_load(&test, code, COUNT_OF(code));
    rig_write(&test, DPU_WRAM, GENERATION_ADDRESS, &(uint32_t){0}, sizeof(uint32_t));
    rig_write(&test, DPU_MRAM, 32, &word, sizeof word);
    assert_ok(rig_launch(&test), test.error);
    assert_int_equal(seen.by_address[9].instructions, 2);
    assert_int_equal(seen.by_address[32 + 9].instructions, 1);
    rig_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_adds_up_to_the_counters_of_an_unprofiled_run),
        cmocka_unit_test(code_that_replaces_other_code_has_its_own_account),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
