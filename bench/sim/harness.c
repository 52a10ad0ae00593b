#include "bench/sim/harness.h"

harness *harness_open(sim_options options)
{
    harness *self = calloc(1, sizeof *self);
    harness_require(self != NULL, "out of memory");
    self->count = options.count;
    situ_error error;
    harness_require(sim_create(&options, &self->counters, &self->system, &error) == SITU_OK, error.message);
    for (uint32_t i = 0; i < self->count; i++)
        self->dpus[i] = i;
    return self;
}

void harness_close(harness *self)
{
    sim_destroy(self->system);
    free(self);
}

void harness_load(harness *self, const dpu_instruction *code, size_t count)
{
    uint64_t words[DPU_MAX_INSTRUCTIONS];
    harness_require(assemble(code, count, words), "an instruction has no encoding");
    dpu_segment segment = {DPU_IRAM, 0, (uint32_t)(count * sizeof *words), words, 0};
    dpu_program program = {.segments = &segment, .segment_count = 1};
    situ_error error;
    harness_require(sim_load(self->system, self->dpus, self->count, &program, &error) == SITU_OK,
                    error.message);
}

void harness_move(harness *self, sim_direction direction, dpu_memory memory, uint32_t address, void *bytes,
                  size_t size_bytes)
{
    sim_transfer transfers[SIM_MAX_DPUS];
    for (uint32_t i = 0; i < self->count; i++)
        transfers[i] = (sim_transfer){i, bytes};
    situ_error error;
    harness_require(sim_move(self->system, direction, memory, address, size_bytes, transfers, self->count,
                             &error) == SITU_OK,
                    error.message);
}

void harness_launch(harness *self)
{
    situ_error error;
    harness_require(sim_launch(self->system, self->dpus, self->count, &error) == SITU_OK, error.message);
}
