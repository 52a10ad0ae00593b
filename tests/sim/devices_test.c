/* The device interface on both kinds of DPU. The upmem kind runs against the stand-in for libdpu. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "device/device.h"
#include "tests/sim/files.h"
#include "tests/sim/rig.h"

enum { DEVICES = 140, COUNT_ADDRESS = 8, LAUNCHES_EACH = 50 };

typedef struct {
    device_set *set;
    situ_counters counters;
    situ_error error;
    uint32_t all[DEVICES];
} fixture;

static situ_status load(fixture *test, const uint32_t *devices, size_t count, const dpu_instruction *code,
                        size_t length)
{
    char bytes[2048];
    test_file file = file_of_program(code, length, (dpu_program){.tasklets = 1});
    return device_load(test->set, devices, count, bytes, file_read(&file, bytes, sizeof bytes), &test->error);
}

/* Adds `step` to a word of WRAM. */
static void load_adder(fixture *test, const uint32_t *devices, size_t count, int step)
{
    const dpu_instruction code[] = {LOAD(LW, 0, DPU_ZERO, COUNT_ADDRESS), RI(ADD, 0, 0, step),
                                    STORE(SW, DPU_ZERO, COUNT_ADDRESS, 0), STOP};
    assert_ok(load(test, devices, count, code, COUNT_OF(code)), test->error);
}

static void read_counts(fixture *test, uint32_t counts[DEVICES])
{
    device_transfer transfers[DEVICES];
    for (uint32_t i = 0; i < DEVICES; i++)
        transfers[i] = (device_transfer){i, &counts[i]};
    assert_ok(device_read(test->set, DEVICE_CONTROL, COUNT_ADDRESS, 4, transfers, DEVICES, &test->error),
              test->error);
}

static int open_devices(void **state)
{
    device_options options = {.kind = *state, .count = DEVICES};
    fixture *test = *state = test_calloc(1, sizeof *test);
    for (uint32_t i = 0; i < DEVICES; i++)
        test->all[i] = i;
    assert_ok(device_set_open(&options, &test->counters, &test->set, &test->error), test->error);
    load_adder(test, test->all, DEVICES, 1);
    uint32_t zero = 0;
    device_transfer transfers[DEVICES];
    for (uint32_t i = 0; i < DEVICES; i++)
        transfers[i] = (device_transfer){i, &zero};
    assert_ok(device_write(test->set, DEVICE_CONTROL, COUNT_ADDRESS, 4, transfers, DEVICES, &test->error),
              test->error);
    return 0;
}

static int close_devices(void **state)
{
    device_set_close(((fixture *)*state)->set);
    test_free(*state);
    return 0;
}

static void only_the_named_devices_are_loaded_and_launched(void **state)
{
    fixture *test = *state;
    uint32_t steps[DEVICES];
    uint32_t expected[DEVICES] = {0};
    for (uint32_t i = 0; i < DEVICES; i++)
        steps[i] = 1;
    uint64_t seed = 1;
    for (int round = 0; round < 24; round++) {
        uint32_t chosen[DEVICES];
        size_t count = 0;
        for (uint32_t i = DEVICES; i-- > 0;)
            if (random_next(&seed) % (1U << round % 8) == 0 || (round % 5 == 1 && i < DPU_RANK_SIZE))
                chosen[count++] = i;
        if (round % 3 == 0)
            load_adder(test, chosen, count, round);
        for (size_t i = 0; i < count; i++) {
            steps[chosen[i]] = round % 3 == 0 ? (uint32_t)round : steps[chosen[i]];
            expected[chosen[i]] += steps[chosen[i]];
        }
        assert_ok(device_launch(test->set, chosen, count, &test->error), test->error);
    }
    uint32_t counts[DEVICES];
    read_counts(test, counts);
    assert_memory_equal(counts, expected, sizeof counts);
}

static void transfers_reach_their_devices_and_are_counted(void **state)
{
    fixture *test = *state;
    uint64_t address = device_set_facts(test->set)->memory_bytes - 8;
    uint64_t words[] = {11, 22};
    uint64_t before = counter_get(&test->counters, COUNTER_BYTES_TO_DEVICE);
    assert_ok(device_write(test->set, DEVICE_MEMORY, address, 8,
                           (device_transfer[]){{139, &words[0]}, {2, &words[1]}}, 2, &test->error),
              test->error);
    assert_ok(device_read(test->set, DEVICE_MEMORY, address, 8,
                          (device_transfer[]){{2, &words[0]}, {139, &words[1]}}, 2, &test->error),
              test->error);
    assert_true(words[0] == 22 && words[1] == 11);
    assert_int_equal(counter_get(&test->counters, COUNTER_BYTES_TO_DEVICE) - before, 16);
    assert_int_equal(counter_get(&test->counters, COUNTER_BYTES_FROM_DEVICE), 16);
    assert_int_equal(counter_get(&test->counters, COUNTER_MESSAGES), 4);
}

static void calls_pass_over_a_rank(void **state)
{
    fixture *test = *state;
    uint32_t start = 40;
    assert_ok(device_write(test->set, DEVICE_CONTROL, COUNT_ADDRESS, 4,
                           (device_transfer[]){{130, &start}, {5, &start}}, 2, &test->error),
              test->error);
    assert_ok(device_launch(test->set, (uint32_t[]){5, 6, 130, 131}, 4, &test->error), test->error);
    uint32_t counts[DEVICES];
    read_counts(test, counts);
    assert_memory_equal(counts, ((uint32_t[DEVICES]){[5] = 41, 1, [130] = 41, 1}), sizeof counts);
}

static void assert_refused(situ_status status, const situ_error *error, const char *expected)
{
    assert_int_not_equal(status, SITU_OK);
    if (!strstr(error->message, expected))
        fail_msg("'%s' lacks '%s'", error->message, expected);
}

static void wrong_calls_and_faults_give_their_cause(void **state)
{
    fixture *test = *state;
    situ_error *error = &test->error;
    const device_transfer *one = &(device_transfer){0, &(uint64_t){0}};
    assert_refused(device_write(test->set, DEVICE_MEMORY, 4, 8, one, 1, error), error, "multiples of 8");
    assert_refused(device_read(test->set, DEVICE_MEMORY, UINT64_MAX - 7, 8, one, 1, error), error, "go past");
    assert_refused(device_write(test->set, DEVICE_CONTROL, 1 << 16, 8, one, 1, error), error, "go past");
    assert_refused(device_launch(test->set, (uint32_t[]){DEVICES}, 1, error), error, "no device 140");
    assert_refused(device_launch(test->set, (uint32_t[]){3, 3}, 2, error), error, "twice");
    assert_refused(device_load(test->set, test->all, 1, "text", 4, error), error, "not an ELF file");
    assert_ok(load(test, &test->all[77], 1, &(dpu_instruction)BIT(FAULT, 0, 4), 1), *error);
    assert_refused(device_launch(test->set, test->all, DEVICES, error), error, "DPU 77");
    assert_ok(device_launch(test->set, test->all, 2, error), *error);
}

typedef struct {
    fixture *test;
    uint32_t devices[2];
    situ_status status;
} caller;

static void *launch_repeatedly(void *argument)
{
    caller *self = argument;
    situ_error error;
    for (int i = 0; i < LAUNCHES_EACH && self->status == SITU_OK; i++)
        self->status = device_launch(self->test->set, self->devices, 2, &error);
    return NULL;
}

static void threads_share_a_rank(void **state)
{
    caller callers[4];
    pthread_t threads[COUNT_OF(callers)];
    for (uint32_t i = 0; i < COUNT_OF(callers); i++) {
        callers[i] = (caller){*state, {i, i + 4}, SITU_OK};
        assert_int_equal(pthread_create(&threads[i], NULL, launch_repeatedly, &callers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        assert_true(pthread_join(threads[i], NULL) == 0 && callers[i].status == SITU_OK);
    uint32_t counts[DEVICES];
    read_counts(*state, counts);
    for (size_t i = 0; i < DEVICES; i++)
        assert_int_equal(counts[i], i < 8 ? LAUNCHES_EACH : 0);
}

static void use_stand_in(void)
{
    setenv("SITU_LIBDPU", SITU_STAND_IN, true);
    setenv("SITU_DPU_AS_HARDWARE", "1", true);
    unsetenv("SITU_DPU_COUNT");
}

static void assert_cannot_open(device_options options, const char *name, const char *value,
                               const char *expected)
{
    setenv(name, value, true);
    situ_counters counters = {0};
    device_set *set = NULL;
    situ_error error;
    situ_status status = device_set_open(&options, &counters, &set, &error);
    use_stand_in();
    assert_refused(status, &error, expected);
}

static void what_is_missing_is_named(void **state)
{
    (void)state;
    device_options upmem = {.kind = "upmem"};
    assert_cannot_open(upmem, "SITU_LIBDPU", "absent.so", "install the UPMEM SDK");
    assert_cannot_open(upmem, "SITU_LIBDPU", "libm.so.6", "has no dpu_alloc");
    assert_cannot_open(upmem, "SITU_DPU_AS_HARDWARE", "0", "no free UPMEM hardware");
    assert_cannot_open(upmem, "SITU_DPU_COUNT", "10", "cannot have 64 DPUs: 10 are free");
    assert_cannot_open((device_options){.kind = "gpu"}, "SITU_DPU_COUNT", "1", "no kind of device 'gpu'");
    assert_cannot_open((device_options){.count = 5000}, "SITU_DPU_COUNT", "1", "at most 4096");
}

#define ON(kind, test) {#test " on " kind, test, open_devices, close_devices, kind}
#define ON_BOTH(test) ON("sim", test), ON("upmem", test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH(only_the_named_devices_are_loaded_and_launched),
        ON_BOTH(transfers_reach_their_devices_and_are_counted),
        ON_BOTH(calls_pass_over_a_rank),
        ON_BOTH(wrong_calls_and_faults_give_their_cause),
        ON_BOTH(threads_share_a_rank),
        cmocka_unit_test(what_is_missing_is_named),
    };
    use_stand_in();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
