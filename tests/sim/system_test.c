/* The host's view: the time model, and what the vendor's runtime leaves behind. */
#include <stdlib.h>
#include <string.h>

#include "dpu/sim/vendor_runtime.h"
#include "tests/sim/files.h"
#include "tests/sim/rig.h"

static const dpu_instruction empty_kernel[] = {STOP};

static uint64_t nanos_of_write(rig *test, dpu_memory memory)
{
    uint64_t before = rig_counter(test, COUNTER_SIMULATED_TRANSFER_NANOS);
    uint64_t word = 0;
    assert_ok(sim_move(test->system, SIM_WRITE, memory, 0, 8, &(sim_transfer){0, &word}, 1, &test->error),
              test->error);
    return rig_counter(test, COUNTER_SIMULATED_TRANSFER_NANOS) - before;
}

static void mram_is_handed_over_once_each_way(void **state)
{
    (void)state;
    rig test;
    rig_run(&test, (sim_options){.count = 130}, empty_kernel, 1);
    assert_int_equal(rig_counter(&test, COUNTER_SIMULATED_LAUNCH_NANOS), 61800 + 86000);
    assert_int_equal(nanos_of_write(&test, DPU_WRAM), 23760);
    assert_int_equal(nanos_of_write(&test, DPU_MRAM), 60000 + 40027);
    assert_int_equal(nanos_of_write(&test, DPU_MRAM), 40027);
    assert_ok(rig_launch(&test), test.error);
    assert_int_equal(rig_counter(&test, COUNTER_SIMULATED_LAUNCH_NANOS), 61800 + 86000 + 61800 + 60000);
    assert_int_equal(rig_counter(&test, COUNTER_CYCLES), 2 * 11);
    assert_int_equal(rig_counter(&test, COUNTER_INSTRUCTIONS), 2 * 130);
    rig_close(&test);
}

static void a_file_overrides_constants(void **state)
{
    (void)state;
    static const char text[] = "{\"clock_megahertz\": 500, \"pipeline_cycles\": 20}";
    test_file file = file_of(text, strlen(text));
    rig test;
    rig_run(&test, (sim_options){.timing_path = file.path}, empty_kernel, 1);
    assert_int_equal(rig_counter(&test, COUNTER_SIMULATED_COMPUTE_NANOS), 40);
    const dpu_symbol clock = {"CLOCKS_PER_SEC", DPU_WRAM, 8, 4, false};
    assert_ok(sim_load(test.system, test.dpus, 1, &(dpu_program){.symbols = &clock, .symbol_count = 1},
                       &test.error),
              test.error);
    assert_int_equal(rig_word(&test, DPU_WRAM, 8), 500000000);
    rig_close(&test);
}

static void garbage_fills_memory_and_registers(void **state)
{
    (void)state;
    const dpu_instruction code[] = {STORE(SW, DPU_ZERO, 0, 7), MOVE(0, 0), STORE(SW, DPU_ZERO, 4, 0), STOP};
    rig test;
    rig_run(&test, (sim_options){.garbage = true}, code, COUNT_OF(code));
    assert_int_equal(rig_word(&test, DPU_WRAM, 4), 0);
    assert_true(rig_word(&test, DPU_WRAM, 0) && rig_word(&test, DPU_WRAM, 8) &&
                rig_word(&test, DPU_MRAM, DPU_MRAM_BYTES - 4));
    rig_close(&test);
}

static void bad_constants_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{\"launch\": 1}", "no constant 'launch'"},
        {"{\"pipeline_cycles\": 0}", "pipeline_cycles must be a number from 1 to 64"},
        {"{\"launch_micros\": \"1\"}", "launch_micros must be a number"},
        {"[]", "expected a JSON object"},
        {"{\n\"a\"", ":2: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_file file = file_of(cases[i][0], strlen(cases[i][0]));
        situ_counters counters = {0};
        sim_system *system = NULL;
        situ_error error;
        assert_int_equal(
            sim_create(&(sim_options){.count = 1, .timing_path = file.path}, &counters, &system, &error),
            SITU_INVALID);
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

static void assert_log(const char *records, size_t size_bytes, uint32_t wrapped, situ_status status,
                       const char *expected)
{
    static const dpu_symbol symbols[] = {{"__stdout_buffer", DPU_MRAM, 64, 128, false},
                                         {"__stdout_buffer_state", DPU_WRAM, 16, 8, false}};
    char padded[128] = {0};
    memcpy(padded, records, size_bytes);
    rig test;
    rig_open(&test, (sim_options){0});
    rig_write(&test, DPU_MRAM, 64, padded, sizeof padded);
    rig_write(&test, DPU_WRAM, 16, (uint32_t[]){(size_bytes + 7) & ~7U, wrapped}, 8);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    assert_int_equal(sim_print_log(test.system, 0, &(dpu_program){.symbols = symbols, .symbol_count = 2},
                                   stream, &test.error),
                     status);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, expected);
    free(text);
    rig_close(&test);
}

#define LOG(records, ...) assert_log(records, sizeof(records) - 1, __VA_ARGS__)

static void the_log_is_formatted_on_the_host(void **state)
{
    (void)state;
    LOG("%s%d%s\0x=\0\xfb\xff\xff\xff\n\0\0\0\0\0\0\0\0\0%04x%c\0\x2a\0\0\0!", 0, SITU_OK, "x=-5\n002a!");
    LOG("%lu%5.1f%p\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\4\x40\x10\0\0\0", 0, SITU_OK, "4294967296  2.50x10");
    LOG("%s\0%n%s\0", 0, SITU_OK, "%n%s");
}

static void a_damaged_log_is_refused(void **state)
{
    (void)state;
    LOG("%n\0", 0, SITU_INVALID, "");
    LOG("%*d\0", 0, SITU_INVALID, "");
    LOG("%99999d\0\0\0\0\0", 0, SITU_INVALID, "");
    LOG("%s\0"
        "12345",
        0, SITU_INVALID, "");
    LOG("%ld\0", 0, SITU_INVALID, "");
    LOG("%s\0a\0", 1, SITU_LIMIT, "");
}

static void a_tasklet_left_asleep_is_a_deadlock(void **state)
{
    (void)state;
    const dpu_instruction code[] = {
        BOOT_TASKLETS(3), RI(SUB, DPU_ZERO, DPU_ID, 2, IF(Z, 4)), {DPU_STOP, IF(TRUE, 3)}, STOP};
    const dpu_symbol end = {"__sys_end", DPU_IRAM, 3 * DPU_INSTRUCTION_BYTES, 0, false};
    rig test;
    rig_run(&test, (sim_options){0}, code, COUNT_OF(code));
    assert_int_equal(
        sim_check_finished(test.system, 0, &(dpu_program){.symbols = &end, .symbol_count = 1}, &test.error),
        SITU_DEVICE_FAULT);
    assert_non_null(strstr(test.error.message, "tasklet 2, pc 0x5: deadlock"));
    rig_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mram_is_handed_over_once_each_way),   cmocka_unit_test(a_file_overrides_constants),
        cmocka_unit_test(garbage_fills_memory_and_registers),  cmocka_unit_test(bad_constants_are_refused),
        cmocka_unit_test(the_log_is_formatted_on_the_host),    cmocka_unit_test(a_damaged_log_is_refused),
        cmocka_unit_test(a_tasklet_left_asleep_is_a_deadlock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
