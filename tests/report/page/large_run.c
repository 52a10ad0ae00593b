/* Writes the page of a large run whose names are all hostile. Usage: large_run PAGE */
#include <stdio.h>
#include <stdlib.h>

#include "tests/report/made_run.h"

enum { DPUS = 2560, METHODS = 2000, LAUNCHES = 1000000, NAME_BYTES = 96 };

int main(int argc, char **argv)
{
    static char names[METHODS][NAME_BYTES];
    static const char *methods[METHODS];
    for (int i = 0; i < METHODS; i++) {
        (void)snprintf(names[i], NAME_BYTES, "</script><img src=x onerror=\"document.title='taken'\">&lt;%d",
                       i);
        methods[i] = names[i];
    }
    made_run run;
    if (argc != 2 || made_run_open(&run, DPUS, methods, METHODS) != SITU_OK)
        return EXIT_FAILURE;
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        uint32_t dpu = i % 200 == 0 ? 1234 : (uint32_t)(((uint64_t)i * i / 1001) % DPUS);
        uint32_t method = i % 2 ? 0 : i / 2 % METHODS;
        recorded_calls calls = {methods[method], dpu, method ? 10 : 1, method > 0, false};
        made_run_launch(&run, calls, i % (10 * METHODS + 5), (sim_work){900, 40, 640, 3000});
    }
    for (uint32_t i = 0; i < 3; i++) {
        recorder_nest(run.recorder,
                      &(recorded_nest){methods[i], i % 2, methods[i], 1 << 30, 1 << 10, methods[i], 1 << 20});
        recorder_cache(run.recorder, methods[i], &(cache_counters){.messages = i}, &(cache_counters){0});
    }
    situ_status status =
        report_write(run.recorder, &(report_request){argv[1], NULL, methods[0], "sim", false}, &run.error);
    recorder_destroy(run.recorder);
    return status == SITU_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
