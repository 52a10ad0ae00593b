/* Does with any bytes what `situ sim` does: reads, lists and runs them, and prints what they printed. */
#include <stdlib.h>

#include "dpu/sim/vendor_runtime.h"
#include "tests/fuzz/fuzz.h"

enum { CYCLE_LIMIT = 5000 };

static void run(const dpu_program *program, const char *chip, FILE *nowhere)
{
    static const uint32_t dpu = 0;
    situ_counters counters = {0};
    sim_system *system;
    situ_error error;
    sim_options options = {.count = 1, .chip = chip, .cycle_limit = CYCLE_LIMIT};
    if (sim_create(&options, &counters, &system, &error) != SITU_OK)
        abort();
    if (sim_load(system, &dpu, 1, program, &error) == SITU_OK) {
        if (sim_launch(system, &dpu, 1, &error) == SITU_OK)
            (void)sim_check_finished(system, dpu, program, &error);
        (void)sim_print_log(system, dpu, program, nowhere, &error);
    }
    sim_destroy(system);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    FILE *nowhere = fopen("/dev/null", "we");
    if (!nowhere)
        abort();
    arena memory = {0};
    dpu_program program;
    situ_error error;
    if (dpu_program_read(bytes, size_bytes, &memory, &program, &error) == SITU_OK) {
        dpu_program_list(&program, nowhere);
        run(&program, size_bytes % 2 ? "v1B" : "v1A", nowhere);
    }
    arena_release(&memory);
    return fclose(nowhere);
}
