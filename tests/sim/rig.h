/* A simulated system with a program on every DPU. */
#ifndef SITU_TESTS_SIM_RIG_H
#define SITU_TESTS_SIM_RIG_H

#include "dpu/sim/sim.h"
#include "tests/sim/assembly.h"
#include "tests/unit.h"

enum { RIG_MAX_DPUS = 130 };

typedef struct {
    sim_system *system;
    situ_counters counters;
    situ_error error;
    uint32_t count;
    uint32_t dpus[RIG_MAX_DPUS];
} rig;

/* A count of 0 in the options means 1. */
void rig_open(rig *self, sim_options options);
void rig_load(rig *self, const dpu_instruction *code, size_t count);
void rig_write(rig *self, dpu_memory memory, uint32_t address, const void *bytes, size_t size_bytes);
situ_status rig_launch(rig *self);
/* A word of DPU 0. */
uint32_t rig_word(const rig *self, dpu_memory memory, uint32_t address);
uint64_t rig_counter(const rig *self, counter_kind kind);
void rig_close(rig *self);

/* Opens, loads and launches; the launch must succeed. */
void rig_run(rig *self, sim_options options, const dpu_instruction *code, size_t count);

#endif
