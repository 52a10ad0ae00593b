/* The stand-in for libdpu, through the calls that host programs make. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dpu/libdpu/include/dpu_log.h"
#include "tests/sim/files.h"
#include "tests/sim/rig.h"

enum { DPUS = 70 };

/* Doubles `number` into `results`, and faults if it is 0. */
static test_file doubler(uint32_t tasklets)
{
    const dpu_instruction code[] = {LOAD(LW, 0, DPU_ZERO, 8),
                                    RR(ADD, 0, 0, 0, IF(NZ, 3)),
                                    BIT(FAULT, 0, 3),
                                    STORE(SW, DPU_ZERO, 16, 0),
                                    MOVE(0, 16),
                                    DMA(SDMA, 0, 0, 8),
                                    STOP};
    const dpu_symbol symbols[] = {{"number", DPU_WRAM, 8, 8, false},
                                  {"results", DPU_MRAM, 16, 16, false},
                                  {DPU_MRAM_HEAP_POINTER_NAME, DPU_MRAM, 32, 0, false}};
    return file_of_program(
        code, COUNT_OF(code),
        (dpu_program){.tasklets = tasklets, .symbols = symbols, .symbol_count = COUNT_OF(symbols)});
}

static int allocate(void **state)
{
    struct dpu_set_t *set = *state = test_malloc(sizeof *set);
    return dpu_alloc(DPUS, NULL, set) || dpu_load(*set, doubler(1).path, NULL);
}

static int release(void **state)
{
    dpu_error_t error = dpu_free(*(struct dpu_set_t *)*state);
    test_free(*state);
    return error;
}

static struct dpu_set_t member(struct dpu_set_t set, uint32_t wanted)
{
    struct dpu_set_t dpu = {0};
    uint32_t index = 0;
    DPU_FOREACH(set, dpu, index)
    {
        if (index == wanted)
            break;
    }
    return dpu;
}

static void a_host_program_scatters_launches_and_gathers(void **state)
{
    struct dpu_set_t set = *(struct dpu_set_t *)*state;
    struct dpu_set_t dpu;
    uint64_t values[DPUS] = {0};
    uint32_t index = 0;
    DPU_FOREACH(set, dpu, index)
    {
        values[index] = index + 1;
        DPU_ASSERT(dpu_prepare_xfer(dpu, &values[index]));
    }
    DPU_ASSERT(dpu_push_xfer(set, DPU_XFER_TO_DPU, "number", 0, 4, DPU_XFER_NO_RESET));
    DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
    DPU_ASSERT(dpu_prepare_xfer(member(set, 5), NULL));
    DPU_ASSERT(dpu_push_xfer(set, DPU_XFER_FROM_DPU, "results", 0, 8, DPU_XFER_DEFAULT));
    DPU_ASSERT(dpu_push_xfer(set, DPU_XFER_FROM_DPU, "results", 8, 8, DPU_XFER_DEFAULT));
    for (uint64_t i = 0; i < DPUS; i++)
        assert_int_equal(values[i], i == 5 ? 6 : 2 * (i + 1));
}

static void ranks_hold_64_dpus(void **state)
{
    struct dpu_set_t set = *(struct dpu_set_t *)*state;
    struct dpu_set_t rank;
    uint32_t sizes[3] = {0};
    uint32_t count = 0;
    DPU_RANK_FOREACH(set, rank)
    {
        DPU_ASSERT(dpu_get_nr_dpus(rank, &sizes[count++]));
        assert_int_equal(dpu_free(rank), DPU_ERR_INVALID_DPU_SET);
    }
    assert_memory_equal(sizes, ((uint32_t[]){64, DPUS - 64, 0}), sizeof sizes);
}

static void transfers_keep_the_documented_rules(void **state)
{
    struct dpu_set_t set = *(struct dpu_set_t *)*state;
    uint64_t words[3] = {0};
    assert_int_equal(dpu_copy_to(set, "number", 2, words, 4), DPU_ERR_INVALID_WRAM_ACCESS);
    assert_int_equal(dpu_copy_to(set, "results", 0, words, 4), DPU_ERR_INVALID_MRAM_ACCESS);
    assert_int_equal(dpu_copy_to(set, "results", 0, words, 24), DPU_ERR_INVALID_SYMBOL_ACCESS);
    assert_int_equal(dpu_copy_to(set, "absent", 0, words, 8), DPU_ERR_UNKNOWN_SYMBOL);
    assert_int_equal(dpu_copy_from(set, "results", 0, words, 8), DPU_ERR_INVALID_DPU_SET);
    assert_int_equal(dpu_copy_to(set, DPU_MRAM_HEAP_POINTER_NAME, DPU_MRAM_BYTES - 40, words, 8), DPU_OK);
    assert_int_equal(dpu_copy_to(set, DPU_MRAM_HEAP_POINTER_NAME, DPU_MRAM_BYTES - 32, words, 8),
                     DPU_ERR_INVALID_SYMBOL_ACCESS);
    assert_int_equal(dpu_copy_to_symbol(set, (struct dpu_symbol_t){0, UINT32_MAX}, 1 << 16, words, 8),
                     DPU_ERR_INVALID_WRAM_ACCESS);
    DPU_ASSERT(dpu_load(member(set, 3), doubler(1).path, NULL));
    assert_int_equal(dpu_copy_to(set, "results", 0, words, 8), DPU_ERR_DIFFERENT_DPU_PROGRAMS);
}

static void only_mram_skips_a_rank_with_no_buffer(void **state)
{
    struct dpu_set_t set = *(struct dpu_set_t *)*state;
    uint64_t word = 0;
    DPU_ASSERT(dpu_prepare_xfer(member(set, 1), &word));
    DPU_ASSERT(dpu_push_xfer(set, DPU_XFER_TO_DPU, "results", 0, 8, DPU_XFER_NO_RESET));
    assert_int_equal(dpu_push_xfer(set, DPU_XFER_TO_DPU, "number", 0, 4, DPU_XFER_NO_RESET),
                     DPU_ERR_INVALID_MEMORY_TRANSFER);
    DPU_ASSERT(dpu_prepare_xfer(member(set, DPUS - 1), &word));
    DPU_ASSERT(dpu_push_xfer(set, DPU_XFER_TO_DPU, "number", 0, 4, DPU_XFER_DEFAULT));
}

static void loading_fails_with_the_documented_codes(void **state)
{
    struct dpu_set_t set = *(struct dpu_set_t *)*state;
    uint8_t text[] = "text";
    assert_int_equal(dpu_load(set, "absent.dpu", NULL), DPU_ERR_ELF_NO_SUCH_FILE);
    assert_int_equal(dpu_load_from_memory(set, text, sizeof text, NULL), DPU_ERR_ELF_INVALID_FILE);
    assert_int_equal(dpu_load(set, doubler(25).path, NULL), DPU_ERR_TOO_MANY_TASKLETS);
    assert_int_equal(dpulog_read_for_dpu(member(set, 0).dpu, stdout), DPU_ERR_LOG_CONTEXT_MISSING);
    assert_int_equal(dpu_alloc(1, "backend=hw", &set), DPU_ERR_ALLOCATION);
    assert_int_equal(dpu_alloc_ranks(1 << 26, NULL, &set), DPU_ERR_ALLOCATION);
}

static void a_fault_arrives_at_the_next_sync_and_stays(void **state)
{
    struct dpu_set_t set = *(struct dpu_set_t *)*state;
    DPU_ASSERT(dpu_broadcast_to(set, "number", 0, &(uint32_t){21}, 4, DPU_XFER_ASYNC));
    DPU_ASSERT(dpu_copy_to(member(set, 66), "number", 0, &(uint32_t){0}, 4));
    DPU_ASSERT(dpu_launch(set, DPU_ASYNCHRONOUS));
    dpu_error_t error = dpu_sync(set);
    assert_true(error == (DPU_ERR_DPU_FAULT | DPU_ERR_ASYNC_JOBS));
    const char *text = dpu_error_to_string(error);
    assert_string_equal(text, "a DPU is in fault, in an asynchronous call");
    free((void *)text);
    for (uint32_t i = 65; i <= 66; i++) {
        bool done = false;
        bool fault = false;
        uint64_t result = 0;
        DPU_ASSERT(dpu_status(member(set, i), &done, &fault));
        DPU_ASSERT(dpu_copy_from(member(set, i), "results", 0, &result, sizeof result));
        assert_true(done && fault == (i == 66) && result == (fault ? 0 : 42));
    }
    DPU_ASSERT(dpu_copy_to(set, "number", 0, &(uint32_t){1}, 4));
    assert_int_equal(dpu_launch(set, DPU_SYNCHRONOUS), DPU_ERR_DPU_FAULT);
}

/* As PrIM's NW does, it allocates anew between launches, and like its BFS it ends without dpu_free. */
static void launch_twice_and_exit(const char *statistics_path)
{
    static struct dpu_set_t set;
    setenv("SITU_DPU_STATS", statistics_path, true);
    for (int round = 0; round < 2; round++) {
        if (round > 0)
            DPU_ASSERT(dpu_free(set));
        DPU_ASSERT(dpu_alloc(1, NULL, &set));
        DPU_ASSERT(dpu_load(set, doubler(1).path, NULL));
        DPU_ASSERT(dpu_copy_to(set, "number", 0, &(uint32_t){1}, 4));
        DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
    }
    exit(EXIT_SUCCESS);
}

/* It must run first, since the child inherits the counts so far. */
static void statistics_cover_the_whole_process(void **state)
{
    (void)state;
    test_file statistics = file_of("", 0);
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        launch_twice_and_exit(statistics.path);
    int status = -1;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    char text[1024];
    file_read(&statistics, text, sizeof text);
    assert_non_null(strstr(text, "\"launches\": 2,"));
    assert_non_null(strstr(text, "\"instructions\": 12,"));
}

#define WITH_DPUS(test) cmocka_unit_test_setup_teardown(test, allocate, release)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_cover_the_whole_process),
        WITH_DPUS(a_host_program_scatters_launches_and_gathers),
        WITH_DPUS(ranks_hold_64_dpus),
        WITH_DPUS(transfers_keep_the_documented_rules),
        WITH_DPUS(only_mram_skips_a_rank_with_no_buffer),
        WITH_DPUS(loading_fails_with_the_documented_codes),
        WITH_DPUS(a_fault_arrives_at_the_next_sync_and_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
