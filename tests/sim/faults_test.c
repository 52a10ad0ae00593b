/* Programs that go wrong end with the cause, the DPU, the tasklet and the pc. */
#include <string.h>

#include "tests/sim/rig.h"

static void assert_fault(sim_options options, const char *expected, const dpu_instruction *code, size_t count)
{
    rig test;
    rig_open(&test, options);
    rig_load(&test, code, count);
    assert_int_equal(rig_launch(&test), SITU_DEVICE_FAULT);
    if (!strstr(test.error.message, expected))
        fail_msg("'%s' lacks '%s'", test.error.message, expected);
    const dpu_instruction harmless[] = {BIT(ACQUIRE, DPU_ZERO, 1, IF(NZ, 0)), STOP};
    rig_load(&test, harmless, COUNT_OF(harmless));
    if (!options.interrupted)
        assert_ok(rig_launch(&test), test.error);
    rig_close(&test);
}

#define FAULTS_WITH(options, expected, ...)                    \
    do {                                                       \
        const dpu_instruction code[] = {__VA_ARGS__};          \
        assert_fault(options, expected, code, COUNT_OF(code)); \
    } while (0)
#define FAULTS(...) FAULTS_WITH((sim_options){0}, __VA_ARGS__)

static const sim_options v1b = {.chip = "v1B"};

static void accesses_out_of_range(void **state)
{
    (void)state;
    FAULTS("DPU 0: tasklet 1, pc 0x2 (lhu !little, r0, id, 0): the 2-byte access at 0x1 is misaligned",
           BOOT_TASKLETS(2), LOAD(LHU, 0, DPU_ID, 0), STOP);
    FAULTS("access at 0x10000 is outside WRAM", STORE(SB, DPU_ZERO, DPU_MAX_WRAM_BYTES, 0));
    FAULTS("access at 0xfffffff8 is outside WRAM", LOAD(LD, 0, DPU_ZERO, -8));
    FAULTS_WITH(v1b, "outside WRAM", LOAD(LW, 0, DPU_ZERO, DPU_V1B_WRAM_BYTES));
    FAULTS("DMA of 16 bytes at 0x3fffff8 is outside MRAM", MOVE(0, DPU_MRAM_BYTES - 8),
           DMA(SDMA, DPU_ZERO, 0, 16));
    FAULTS("DMA of 16 bytes at 0xfffffff8 is outside MRAM", MOVE(0, -8), DMA(LDMA, DPU_ZERO, 0, 16));
    FAULTS("DMA of 16 bytes at 0xfff8 is outside WRAM", MOVE(0, DPU_MAX_WRAM_BYTES - 8), DMA(LDMA, 0, 1, 16));
    FAULTS_WITH(v1b, "outside IRAM", MOVE(0, DPU_V1B_INSTRUCTIONS * 8), DMA(LDMAI, 0, 1, 8));
}

static void jumps_out_of_range(void **state)
{
    (void)state;
    FAULTS("pc 0x1 (call zero, lneg, 0x0): the jump to 0xffffffff leaves IRAM", NOP,
           RI(CALL, DPU_ZERO, DPU_LNEG, 0));
    FAULTS("pc 0x1 (sub zero, one, 1, z, 0x1000): the jump to 0x1000 leaves",
           RI(SUB, DPU_ZERO, DPU_ONE, 0, IF(Z, 4096)), RI(SUB, DPU_ZERO, DPU_ONE, 1, IF(Z, 4096)));
    FAULTS_WITH(v1b, "the jump to 0xf80 leaves IRAM", {DPU_STOP, IF(TRUE, DPU_V1B_INSTRUCTIONS)});
    dpu_instruction all[DPU_MAX_INSTRUCTIONS];
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = (dpu_instruction)NOP;
    assert_fault((sim_options){0}, "pc 0x1000 (no instruction): ran past the end of IRAM", all,
                 COUNT_OF(all));
}

static void instructions_that_cannot_run(void **state)
{
    (void)state;
    FAULTS("fault 2, the vendor's code for division by zero", BIT(FAULT, 0, 2));
    FAULTS("the program raised fault -5", BIT(FAULT, 0, -5));
    FAULTS("this form of sats is not publicly known", RR(SATS, 0, 0, 0));
    FAULTS("'small' for operands wider than 16 bits", MOVE(0, 0x10001), RR(MUL_UL_UL, 1, 0, 0, IF(SMALL, 0)));
    FAULTS_WITH(v1b, "lock 200 is past the 64 of a v1B chip", BIT(ACQUIRE, DPU_ZERO, 200, IF(NZ, 0)));
}

static void v1b_start_up_code_may_release_lock_64(void **state)
{
    (void)state;
    const dpu_instruction code[] = {BIT(RELEASE, DPU_ZERO, DPU_V1B_LOCKS, IF(NZ, 1)), STOP};
    rig test;
    rig_run(&test, v1b, code, COUNT_OF(code));
    assert_int_equal(rig_counter(&test, COUNTER_INSTRUCTIONS), 2);
    rig_close(&test);
}

static void runs_that_would_never_end(void **state)
{
    (void)state;
    FAULTS("tasklet 1, pc 0x2 (acquire zero, 1, nz, 0x2): deadlock: it waits for lock 1", BOOT_TASKLETS(3),
           BIT(ACQUIRE, DPU_ZERO, 1, IF(NZ, 2)), STOP);
    FAULTS("deadlock: it waits for tasklet 0 to stop", BIT(RESUME, DPU_ID, 0, IF(NZ, 0)));
    FAULTS_WITH((sim_options){.cycle_limit = 5000}, "still running at the limit of 5000 cycles", JUMP(0));
    static const sig_atomic_t set = 1;
    FAULTS_WITH((sim_options){.interrupted = &set}, "interrupted", JUMP(0));
}

static void the_first_faulty_dpu_is_named_and_the_others_finish(void **state)
{
    (void)state;
    const dpu_instruction code[] = {NOP, STOP};
    uint64_t illegal = 0x4981e158bd6b;
    rig test;
    rig_open(&test, (sim_options){.count = 9, .threads = 4});
    rig_load(&test, code, COUNT_OF(code));
    const sim_transfer faulty[] = {{7, &illegal}, {3, &illegal}};
    assert_ok(sim_move(test.system, SIM_WRITE, DPU_IRAM, 8, 8, faulty, 2, &test.error), test.error);
    assert_int_equal(rig_launch(&test), SITU_DEVICE_FAULT);
    assert_string_equal(test.error.message,
                        "DPU 3: tasklet 0, pc 0x1 (illegal 0x4981e158bd6b): illegal instruction");
    for (uint32_t dpu = 0, pc = 0; dpu < test.count; dpu++)
        assert_int_equal(sim_faulted(test.system, dpu, &pc), dpu == 3 || dpu == 7);
    rig_close(&test);
}

/* Small operands, so that a program goes on for a while and its tasklets meet. */
static dpu_instruction random_instruction(uint64_t *seed, uint32_t length)
{
    static const dpu_opcode events[] = {DPU_BOOT,    DPU_RESUME,  DPU_CLR_RUN, DPU_STOP,
                                        DPU_ACQUIRE, DPU_RELEASE, DPU_LDMA,    DPU_TIME_CFG};
    for (;;) {
        uint64_t bits = random_next(seed);
        dpu_instruction candidate = {
            .opcode = bits & 1 ? events[(bits >> 1) % COUNT_OF(events)] : (bits >> 1) % DPU_OPCODE_COUNT,
            .source = bits >> 12 & 1,
            .condition = (bits >> 13) % 4,
            .rc = bits >> 16 & 3,
            .ra = DPU_ZERO + (bits >> 20 & 5),
            .rb = 4,
            .immediate = (int32_t)(bits >> 24 & 3),
            .target = (uint32_t)(bits >> 32) % length,
        };
        uint64_t word;
        if (dpu_encode(&candidate, &word))
            return candidate;
    }
}

static void random_programs_end_in_time_and_alike_on_every_dpu(void **state)
{
    (void)state;
    enum { LENGTH = 24, LIMIT = 20000 };
    uint64_t seed = 3;
    for (int program = 0; program < 400; program++) {
        dpu_instruction code[LENGTH + 1] = {BOOT_TASKLETS(5), [LENGTH] = JUMP(2)};
        for (int i = 2; i < LENGTH; i++)
            code[i] = random_instruction(&seed, LENGTH);
        rig test;
        rig_open(&test, (sim_options){.count = 2, .cycle_limit = LIMIT, .lockstep = program % 2});
        rig_load(&test, code, COUNT_OF(code));
        if (rig_launch(&test) != SITU_OK)
            assert_non_null(strstr(test.error.message, "DPU 0: tasklet "));
        assert_in_range(rig_counter(&test, COUNTER_CYCLES), 1, 2 * LIMIT);
        assert_memory_equal(sim_memory(test.system, 0, DPU_WRAM), sim_memory(test.system, 1, DPU_WRAM), 256);
        rig_close(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accesses_out_of_range),
        cmocka_unit_test(jumps_out_of_range),
        cmocka_unit_test(instructions_that_cannot_run),
        cmocka_unit_test(v1b_start_up_code_may_release_lock_64),
        cmocka_unit_test(runs_that_would_never_end),
        cmocka_unit_test(the_first_faulty_dpu_is_named_and_the_others_finish),
        cmocka_unit_test(random_programs_end_in_time_and_alike_on_every_dpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
