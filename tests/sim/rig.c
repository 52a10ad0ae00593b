#include "tests/sim/rig.h"

#include <string.h>

void rig_open(rig *self, sim_options options)
{
    options.count = options.count ? options.count : 1;
    *self = (rig){.count = options.count};
    for (uint32_t i = 0; i < self->count; i++)
        self->dpus[i] = i;
    assert_ok(sim_create(&options, &self->counters, &self->system, &self->error), self->error);
}

void rig_load(rig *self, const dpu_instruction *code, size_t count)
{
    uint64_t words[DPU_MAX_INSTRUCTIONS];
    assert_true(assemble(code, count, words));
    rig_write(self, DPU_IRAM, 0, words, count * sizeof *words);
}

void rig_write(rig *self, dpu_memory memory, uint32_t address, const void *bytes, size_t size_bytes)
{
    dpu_segment segment = {memory, address, (uint32_t)size_bytes, bytes, 0};
    dpu_program program = {.segments = &segment, .segment_count = 1};
    assert_ok(sim_load(self->system, self->dpus, self->count, &program, &self->error), self->error);
}

situ_status rig_launch(rig *self)
{
    return sim_launch(self->system, self->dpus, self->count, &self->error);
}

uint32_t rig_word(const rig *self, dpu_memory memory, uint32_t address)
{
    uint32_t word;
    memcpy(&word, sim_memory(self->system, 0, memory) + address, sizeof word);
    return word;
}

uint64_t rig_counter(const rig *self, counter_kind kind)
{
    return counter_get(&self->counters, kind);
}

void rig_close(rig *self)
{
    sim_destroy(self->system);
}

void rig_run(rig *self, sim_options options, const dpu_instruction *code, size_t count)
{
    rig_open(self, options);
    rig_load(self, code, count);
    assert_ok(rig_launch(self), self->error);
}
