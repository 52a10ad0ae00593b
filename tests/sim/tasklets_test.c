/* Tasklets, locks, DMA and the clock. */
#include "tests/sim/rig.h"

enum { PASSES = 1000 };

static uint64_t cycles_of_counting(int tasklets)
{
    const dpu_instruction code[] = {BOOT_TASKLETS(tasklets), MOVE(0, 100000), RI(ADD, 0, 0, -1, IF(NZ, 3)),
                                    STOP};
    rig test;
    rig_run(&test, (sim_options){0}, code, COUNT_OF(code));
    assert_int_equal(rig_counter(&test, COUNTER_INSTRUCTIONS), (100004 * tasklets) - 1);
    rig_close(&test);
    return rig_counter(&test, COUNTER_CYCLES);
}

static void eleven_tasklets_fill_the_pipeline(void **state)
{
    (void)state;
    assert_int_equal(cycles_of_counting(1), 11 * 100003);
    assert_in_range(cycles_of_counting(11), 1100000, 1100500);
    assert_in_range(cycles_of_counting(24), 2400000, 2401000);
}

static uint64_t cycles_of_reading(int tasklets, int bytes)
{
    const dpu_instruction code[] = {BOOT_TASKLETS(tasklets),
                                    MOVE(0, PASSES),
                                    MOVE(1, 0),
                                    DMA(LDMA, 1, 1, bytes),
                                    RI(ADD, 0, 0, -1, IF(NZ, 4)),
                                    STOP};
    rig test;
    rig_run(&test, (sim_options){0}, code, COUNT_OF(code));
    assert_int_equal(rig_counter(&test, COUNTER_DMA_COUNT), PASSES * tasklets);
    assert_int_equal(rig_counter(&test, COUNTER_DMA_BYTES), PASSES * tasklets * bytes);
    rig_close(&test);
    return rig_counter(&test, COUNTER_CYCLES);
}

static void one_engine_serves_all_dmas(void **state)
{
    (void)state;
    assert_int_equal(cycles_of_reading(1, 200), (11 * 4) + (PASSES * (22 + 36 + 109 + 10)));
    assert_in_range(cycles_of_reading(16, 200), 16 * PASSES * (36 + 109), (16 * PASSES * (36 + 109)) + 200);
}

static void dma_drops_low_bits_and_takes_its_length_from_the_top_byte(void **state)
{
    (void)state;
    const uint32_t data[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const dpu_instruction code[] = {MOVE(0, 0x02000000 + 64 + 5),
                                    MOVE(1, 4096 + 7),
                                    DMA(LDMA, 0, 1, 8),
                                    MOVE(0, 72),
                                    MOVE(1, DPU_MRAM_BYTES - 16),
                                    DMA(SDMA, 0, 1, 16),
                                    STOP};
    rig test;
    rig_open(&test, (sim_options){0});
    rig_load(&test, code, COUNT_OF(code));
    rig_write(&test, DPU_MRAM, 4096, data, sizeof data);
    assert_ok(rig_launch(&test), test.error);
    assert_memory_equal(sim_memory(test.system, 0, DPU_WRAM) + 64, data, 24);
    assert_int_equal(rig_word(&test, DPU_WRAM, 88), 0);
    assert_memory_equal(sim_memory(test.system, 0, DPU_MRAM) + DPU_MRAM_BYTES - 16, data + 2, 16);
    rig_close(&test);
}

static void ldmai_replaces_code_that_has_run(void **state)
{
    (void)state;
    const dpu_instruction overlay[] = {RI(ADD, 2, 2, 100)};
    const dpu_instruction code[] = {MOVE(0, 7 * 8),
                                    MOVE(2, 0),
                                    RI(CALL, 23, DPU_ZERO, 7),
                                    DMA(LDMAI, 0, 1, 8),
                                    RI(CALL, 23, DPU_ZERO, 7),
                                    STORE(SW, DPU_ZERO, 0, 2),
                                    STOP,
                                    RI(ADD, 2, 2, 1),
                                    RI(CALL, DPU_ZERO, 23, 0)};
    uint64_t word = 0;
    assert_true(assemble(overlay, 1, &word));
    rig test;
    rig_open(&test, (sim_options){0});
    rig_load(&test, code, COUNT_OF(code));
    rig_write(&test, DPU_MRAM, 0, &word, sizeof word);
    assert_ok(rig_launch(&test), test.error);
    assert_int_equal(rig_word(&test, DPU_WRAM, 0), 101);
    rig_close(&test);
}

/* Sixteen tasklets add to a word of MRAM under a lock. The last parameter is where a failed try goes. */
#define LOCKED_SUM(retry)                                                                              \
    BOOT_TASKLETS(16), MOVE(0, 200), MOVE(1, 0), NOP, BIT(ACQUIRE, DPU_ZERO, 5, IF(NZ, retry)),        \
        DMA(LDMA, DPU_ID8, 1, 8), LOAD(LW, 2, DPU_ID8, 0), RI(ADD, 2, 2, 1), STORE(SW, DPU_ID8, 0, 2), \
        DMA(SDMA, DPU_ID8, 1, 8), BIT(RELEASE, DPU_ZERO, 5, IF(NZ, 12)), RI(ADD, 0, 0, -1, IF(NZ, 5)), STOP

static void a_lock_excludes_and_spinning_costs_what_it_would(void **state)
{
    (void)state;
    const dpu_instruction spinning[] = {LOCKED_SUM(5)};
    const dpu_instruction looping[] = {LOCKED_SUM(4)};
    rig fast;
    rig slow;
    rig_run(&fast, (sim_options){0}, spinning, COUNT_OF(spinning));
    rig_run(&slow, (sim_options){.chip = "v1B"}, looping, COUNT_OF(looping));
    assert_int_equal(rig_word(&fast, DPU_MRAM, 0), 3200);
    assert_int_equal(rig_word(&slow, DPU_MRAM, 0), 3200);
    uint64_t cycles = rig_counter(&slow, COUNTER_CYCLES);
    uint64_t instructions = rig_counter(&slow, COUNTER_INSTRUCTIONS);
    assert_in_range(rig_counter(&fast, COUNTER_CYCLES), cycles * 9 / 10, cycles * 11 / 10);
    assert_in_range(rig_counter(&fast, COUNTER_INSTRUCTIONS), instructions * 8 / 10, instructions * 12 / 10);
    rig_close(&fast);
    rig_close(&slow);
}

static void count_steps(void *context, const sim_step *step)
{
    *(uint64_t *)context += step->repeats;
}

static void neither_threads_nor_an_observer_change_a_run(void **state)
{
    (void)state;
    const dpu_instruction code[] = {LOCKED_SUM(5)};
    uint64_t steps = 0;
    rig one;
    rig many;
    rig observed;
    rig_run(&one, (sim_options){.count = 8, .threads = 1}, code, COUNT_OF(code));
    rig_run(&many, (sim_options){.count = 8, .threads = 5}, code, COUNT_OF(code));
    rig_run(&observed, (sim_options){.observer = count_steps, .observer_context = &steps}, code,
            COUNT_OF(code));
    assert_memory_equal(&one.counters, &many.counters, sizeof one.counters);
    assert_int_equal(steps, rig_counter(&observed, COUNTER_INSTRUCTIONS));
    uint64_t cycles = rig_counter(&one, COUNTER_CYCLES);
    assert_in_range(rig_counter(&observed, COUNTER_CYCLES), cycles - (cycles / 200), cycles + (cycles / 200));
    rig_close(&one);
    rig_close(&many);
    rig_close(&observed);
}

static void resume_waits_for_a_stop_and_goes_on_at_its_target(void **state)
{
    (void)state;
    const dpu_instruction code[] = {BOOT_TASKLETS(2),
                                    RI(SUB, DPU_ZERO, DPU_ID, 0, IF(NZ, 5)),
                                    BIT(RESUME, DPU_ONE, 0, IF(NZ, 3)),
                                    STOP,
                                    MOVE(0, 500),
                                    RI(ADD, 0, 0, -1, IF(NZ, 6)),
                                    {DPU_STOP, IF(TRUE, 9)},
                                    BIT(FAULT, 0, 3),
                                    STORE(SW_ID, DPU_ZERO, 0, 0, .immediate = 0x70),
                                    STOP};
    rig test;
    rig_run(&test, (sim_options){0}, code, COUNT_OF(code));
    assert_int_equal(rig_word(&test, DPU_WRAM, 0), 0x71);
    assert_in_range(rig_counter(&test, COUNTER_INSTRUCTIONS), 1010, 1020);
    rig_close(&test);
}

static void a_polled_flag_is_seen_and_clr_run_stops_another_tasklet(void **state)
{
    (void)state;
    const dpu_instruction code[] = {BOOT_TASKLETS(2),
                                    RI(SUB, DPU_ZERO, DPU_ID, 0, IF(NZ, 8)),
                                    LOAD(LW, 0, DPU_ZERO, 0),
                                    RI(SUB, DPU_ZERO, 0, 0, IF(Z, 3)),
                                    BIT(CLR_RUN, DPU_ONE, 0),
                                    BIT(READ_RUN, DPU_ONE, 0, IF(NZ, 6)),
                                    STOP,
                                    MOVE(0, 1000),
                                    RI(ADD, 0, 0, -1, IF(NZ, 9)),
                                    STORE(SW_ID, DPU_ZERO, 0, 0),
                                    JUMP(11)};
    rig test;
    rig_run(&test, (sim_options){.cycle_limit = 20000}, code, COUNT_OF(code));
    assert_int_equal(rig_word(&test, DPU_WRAM, 0), 1);
    rig_close(&test);
}

static uint32_t counter_after_loop(int setting)
{
    const dpu_instruction code[] = {BOOT_TASKLETS(4),
                                    MOVE(1, setting),
                                    RR(TIME_CFG, DPU_ZERO, 0, 1),
                                    MOVE(0, 1600),
                                    RI(ADD, 0, 0, -1, IF(NZ, 5)),
                                    RR(TIME, 2, 0, 0),
                                    STORE(SW, DPU_ID4, 0, 2),
                                    STOP};
    rig test;
    rig_run(&test, (sim_options){0}, code, COUNT_OF(code));
    uint32_t ticks = rig_word(&test, DPU_WRAM, 12);
    rig_close(&test);
    return ticks;
}

static void the_counter_counts_sixteens_of_cycles_or_instructions(void **state)
{
    (void)state;
    assert_in_range(counter_after_loop(3), 1100, 1102);
    assert_in_range(counter_after_loop(5), 399, 401);
    assert_int_equal(counter_after_loop(7), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eleven_tasklets_fill_the_pipeline),
        cmocka_unit_test(one_engine_serves_all_dmas),
        cmocka_unit_test(dma_drops_low_bits_and_takes_its_length_from_the_top_byte),
        cmocka_unit_test(ldmai_replaces_code_that_has_run),
        cmocka_unit_test(a_lock_excludes_and_spinning_costs_what_it_would),
        cmocka_unit_test(neither_threads_nor_an_observer_change_a_run),
        cmocka_unit_test(resume_waits_for_a_stop_and_goes_on_at_its_target),
        cmocka_unit_test(a_polled_flag_is_seen_and_clr_run_stops_another_tasklet),
        cmocka_unit_test(the_counter_counts_sixteens_of_cycles_or_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
