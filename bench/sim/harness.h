/* What the simulator's benchmarks share. A failure ends the program with its message. */
#ifndef SITU_BENCH_SIM_HARNESS_H
#define SITU_BENCH_SIM_HARNESS_H

#include <stdlib.h>

#include "dpu/sim/sim.h"
#include "tests/sim/assembly.h"

typedef struct {
    sim_system *system;
    situ_counters counters;
    uint32_t count;
    uint32_t dpus[SIM_MAX_DPUS];
} harness;

static inline void harness_require(bool condition, const char *message)
{
    if (condition)
        return;
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

harness *harness_open(sim_options options);
void harness_close(harness *self);

/* Each acts on all DPUs. */
void harness_load(harness *self, const dpu_instruction *code, size_t count);
void harness_move(harness *self, sim_direction direction, dpu_memory memory, uint32_t address, void *bytes,
                  size_t size_bytes);
void harness_launch(harness *self);

#endif
