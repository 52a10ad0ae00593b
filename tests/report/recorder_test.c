/* What a recorder makes of a run: its sums, its advice and its two files. */
#include <string.h>

#include "report/advice.h"
#include "report/methods.h"
#include "report/writers.h"
#include "tests/report/made_run.h"
#include "tests/unit.h"

static const char *const methods[] = {"Tree.search", "Tree.insert",
                                      "</script><!--\xed\xa0\xbd\xed\xb8\x80\xff"};
enum { METHOD_COUNT = sizeof methods / sizeof *methods, DPUS = 8 };

static int open_run(void **state)
{
    return made_run_open(*state = test_malloc(sizeof(made_run)), DPUS, methods, METHOD_COUNT);
}

static int close_run(void **state)
{
    recorder_destroy(((made_run *)*state)->recorder);
    test_free(*state);
    return 0;
}

/* These tests have one thread, so they need not keep the lock. */
static const recording *recorded(const made_run *run)
{
    const recording *so_far = recorder_lock(run->recorder);
    recorder_unlock(run->recorder);
    return so_far;
}

static void the_timeline_keeps_every_nanosecond_in_its_place(void **state)
{
    (void)state;
    enum { INTERVALS = 300 };
    for (uint64_t round = 0, seed = 1; round < 40; round++) {
        timeline line = {0};
        uint64_t ends[INTERVALS + 1] = {0};
        for (size_t i = 0; i < INTERVALS; i++) {
            uint64_t nanos = random_next(&seed) >> (24 + (random_next(&seed) % (40 - round)) + round);
            timeline_add(&line, i % PHASE_COUNT, nanos);
            ends[i + 1] = ends[i] + nanos;
        }
        assert_true(line.end_nanos == ends[INTERVALS] && timeline_used_buckets(&line) <= TIMELINE_BUCKETS);
        for (uint64_t bucket = 0; bucket < TIMELINE_BUCKETS; bucket++) {
            uint64_t expected[PHASE_COUNT] = {0};
            for (size_t i = 0; i < INTERVALS; i++) {
                uint64_t from = ends[i] > bucket << line.shift ? ends[i] : bucket << line.shift;
                uint64_t to =
                    ends[i + 1] < (bucket + 1) << line.shift ? ends[i + 1] : (bucket + 1) << line.shift;
                expected[i % PHASE_COUNT] += to > from ? to - from : 0;
            }
            assert_memory_equal(line.buckets[bucket], expected, sizeof expected);
        }
    }
}

static void assert_text(const char *bytes, const char *expected)
{
    json_t *value = value_text(bytes);
    assert_non_null(value);
    assert_string_equal(json_string_value(value), expected);
    json_decref(value);
}

static void any_bytes_become_text(void **state)
{
    (void)state;
    assert_text("Größe 木 \U0001f600", "Größe 木 \U0001f600");
    assert_text("\xed\xa0\xbd\xed\xb8\x80", "\U0001f600");
    assert_text("\xed\xa0\xbd-\xc0\x80-\xe6\x9c", "\ufffd-\ufffd-\ufffd");
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t words[2] = {random_next(&seed) | (random_next(&seed) & 0x8080808080808080U)};
        json_t *value = value_text((const char *)words);
        assert_non_null(value);
        json_decref(value);
    }
}

static void assert_json(json_t *value, const char *expected)
{
    char *text = json_dumps(value, JSON_COMPACT);
    assert_non_null(text);
    if (!strstr(text, expected))
        fail_msg("%s lacks %s", text, expected);
    free(text);
    json_decref(value);
}

static void work_is_summed_by_method_and_line(void **state)
{
    made_run *run = *state;
    made_run_launch(run, (recorded_calls){methods[0], 0, 5, true, false}, 3, (sim_work){10, 2, 32, 100});
    made_run_launch(run, (recorded_calls){methods[0], 1, 1, false, false}, 3, (sim_work){1, 1, 8, 11});
    made_run_launch(run, (recorded_calls){methods[0], 1, 2, true, false}, 4, (sim_work){7, 0, 0, 77});
    assert_json(methods_describe(recorded(run)),
                "\"single_calls\":1,\"batched_calls\":7,\"lines\":["
                "{\"line\":3,\"cycles\":111,\"instructions\":11,\"dma_count\":3,\"dma_bytes\":40},"
                "{\"line\":4,\"cycles\":77,\"instructions\":7,\"dma_count\":0,\"dma_bytes\":0}]");
    made_run_launch(run, (recorded_calls){methods[0], 2, 1, true, false}, 99, (sim_work){7, 0, 0, 77});
    recorder_kernel(run->recorder, "runtime_99", "Main.sum(Main.java:3)");
    assert_json(methods_describe(recorded(run)), "\"loop in Main.sum(Main.java:3)\"");
    const device_load_row *second = &recorded(run)->devices[1];
    assert_true(second->calls == 3 && second->launches == 2 && second->bytes == 24 &&
                second->work.cycles == 88);
    assert_int_equal(recorded(run)->whole.totals[PHASE_COMPUTE],
                     counter_get(&run->counters, COUNTER_SIMULATED_COMPUTE_NANOS));
}

static void keep_busy(made_run *run, uint32_t first, uint32_t end, sim_work work)
{
    for (uint32_t dpu = first; dpu < end; dpu++)
        made_run_launch(run, (recorded_calls){methods[0], dpu, 1000, true, false}, 0, work);
}

static void a_sound_run_gets_no_advice(void **state)
{
    made_run *run = *state;
    assert_json(advice_describe(recorded(run)), "[]");
    keep_busy(run, 0, DPUS, (sim_work){.instructions = 5000000, .cycles = 9000000});
    counter_add(&run->counters, COUNTER_CACHE_HITS, 9000000);
    counter_add(&run->counters, COUNTER_CACHE_MISSES, 9000);
    assert_json(advice_describe(recorded(run)), "[]");
}

static void single_calls_are_blamed_on_their_loop(void **state)
{
    made_run *run = *state;
    for (uint32_t i = 0; i < RECORDING_MANY_SINGLE_CALLS; i++)
        made_run_launch(run, (recorded_calls){methods[1], 0, 1, false, true}, 0, (sim_work){9, 0, 0, 99});
    assert_json(advice_describe(recorded(run)), "Device.copyOf");
    for (uint32_t i = 0; i < 48000; i++)
        made_run_launch(run, (recorded_calls){methods[0], i % DPUS, 1, false, false}, 0,
                        (sim_work){9, 0, 0, 99});
    assert_json(
        advice_describe(recorded(run)),
        "[{\"finding\":\"48,000 launches of one call each to Tree.search, from Main.main(Main.java:7)\","
        "\"remedy\":\"Wrap this loop in Situ.map");
}

static void uneven_load_is_named(void **state)
{
    made_run *run = *state;
    keep_busy(run, 2, 3, (sim_work){.instructions = 810000, .cycles = 9000000});
    assert_json(advice_describe(recorded(run)), "Only 1 of 8 devices did any work");
    assert_json(advice_describe(recorded(run)), "an instruction in only 9% of their cycles");
    keep_busy(run, 0, DPUS, (sim_work){.instructions = 1000000, .cycles = 1000000});
    assert_json(advice_describe(recorded(run)), "Device 2 had 4.7 times as many cycles as the mean");
}

static void traffic_is_blamed_on_its_cause(void **state)
{
    made_run *run = *state;
    counter_add(&run->counters, COUNTER_SIMULATED_TRANSFER_NANOS, UINT64_C(900000000000));
    keep_busy(run, 0, DPUS, (sim_work){.instructions = 1, .cycles = 1});
    assert_json(advice_describe(recorded(run)), "in 8 messages of 8,000 bytes on average");
    counter_add(&run->counters, COUNTER_CACHE_HITS, 500000);
    counter_add(&run->counters, COUNTER_CACHE_MISSES, 1500000);
    assert_json(advice_describe(recorded(run)), "75% of the host's 2,000,000 reads");
    recorder_nest(run->recorder, &(recorded_nest){.place = "Main.sum(Main.java:3)", .reason = "it prints"});
    recorder_blame(
        run->recorder,
        &(recorded_nest){.place = "Main.sum(Main.java:3)", .reason = "it prints", .bytes_moved = 2000000});
    assert_json(advice_describe(recorded(run)),
                "2,000,000 bytes crossed because Main.sum(Main.java:3) ran on the host: it prints");
}

/* The caller frees the text. */
static char *write_text(const made_run *run, report_writer *writer)
{
    char *text = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&text, &size_bytes);
    assert_non_null(stream);
    assert_true(
        writer(recorded(run), &(report_request){.program = methods[2], .device_kind = "sim"}, stream));
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void names_cannot_end_the_data_of_the_page(void **state)
{
    made_run *run = *state;
    made_run_launch(run, (recorded_calls){methods[2], 0, 1, false, false}, 21, (sim_work){1, 0, 0, 11});
    recorder_nest(run->recorder, &(recorded_nest){.place = methods[2], .reason = methods[2]});
    recorder_cache(run->recorder, methods[2], &(cache_counters){.misses = 9}, &(cache_counters){.misses = 2});
    char *page = write_text(run, report_write_page);
    const char *start = strstr(page, "{\"setting\"");
    assert_non_null(start);
    assert_json(json_loadb(start, strcspn(start, "<"), 0, NULL),
                "{\"name\":\"</script><!--\U0001f600\ufffd\",\"misses\":7,");
    free(page);
}

static void the_trace_is_the_timeline_without_gaps(void **state)
{
    made_run *run = *state;
    keep_busy(run, 0, DPUS, (sim_work){.instructions = 1, .cycles = 1001});
    made_run_launch(run, (recorded_calls){methods[2], 0, 1, false, false}, 0, (sim_work){1, 0, 0, 11});
    char *text = write_text(run, report_write_trace);
    json_t *trace = json_loads(text, 0, NULL);
    free(text);
    const json_t *events = json_object_get(trace, "traceEvents");
    double end = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        double start = 0;
        double length = 0;
        if (json_unpack(json_array_get(events, i), "{sF sF}", "ts", &start, "dur", &length) != 0)
            continue;
        assert_true(start > end - 1e-6 && start < end + 1e-6 && length > 0);
        end = start + length;
    }
    assert_int_equal((uint64_t)((end * 1000) + 0.5), recorded(run)->whole.end_nanos);
    assert_json(trace, "{\"ph\":\"X\",\"name\":\"Tree.search\",\"pid\":1,");
}

static void a_file_that_cannot_be_written_is_named(void **state)
{
    made_run *run = *state;
    report_request request = {.page_path = "/dev/full", .program = "", .device_kind = "sim"};
    assert_int_equal(report_write(run->recorder, &request, &run->error), SITU_UNAVAILABLE);
    assert_string_equal(run->error.message, "cannot write /dev/full: No space left on device");
}

#define WITH_RUN(test) cmocka_unit_test_setup_teardown(test, open_run, close_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timeline_keeps_every_nanosecond_in_its_place),
        cmocka_unit_test(any_bytes_become_text),
        WITH_RUN(work_is_summed_by_method_and_line),
        WITH_RUN(a_sound_run_gets_no_advice),
        WITH_RUN(single_calls_are_blamed_on_their_loop),
        WITH_RUN(uneven_load_is_named),
        WITH_RUN(traffic_is_blamed_on_its_cause),
        WITH_RUN(names_cannot_end_the_data_of_the_page),
        WITH_RUN(the_trace_is_the_timeline_without_gaps),
        WITH_RUN(a_file_that_cannot_be_written_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
