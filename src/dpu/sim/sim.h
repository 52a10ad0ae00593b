/*
 * A system of simulated DPUs, in ranks of 64, as its host sees it.
 *
 * Calls on different DPUs may come from different threads at once. A call's list names no DPU twice. Memory
 * is mapped as it is touched. Results and cycles do not depend on the number of threads.
 */
#ifndef SITU_DPU_SIM_SIM_H
#define SITU_DPU_SIM_SIM_H

#include "base/counters.h"
#include "dpu/isa/program.h"
#include "dpu/sim/options.h"
#include "dpu/sim/timing.h"

enum { SIM_MAX_DPUS = 4096 };

typedef struct sim_system sim_system;

typedef struct {
    uint32_t dpu;
    void *buffer;
} sim_transfer;

/* Adds instructions, DMAs, cycles and simulated time to the counters, which must outlive the system. */
situ_status sim_create(const sim_options *options, situ_counters *counters, sim_system **out,
                       situ_error *error);
void sim_destroy(sim_system *system);
const dpu_chip *sim_chip(const sim_system *system);

/* Writes the program's segments and nothing else. */
situ_status sim_load(sim_system *system, const uint32_t *dpus, size_t count, const dpu_program *program,
                     situ_error *error);

/* `direction` SIM_BROADCAST is a write whose buffers are all the same one. */
situ_status sim_move(sim_system *system, sim_direction direction, dpu_memory memory, uint64_t address,
                     size_t size_bytes, const sim_transfer *transfers, size_t count, situ_error *error);

/*
 * Boots tasklet 0 of each DPU and runs until all have stopped. The error is that of the first in the list to
 * fail.
 */
situ_status sim_launch(sim_system *system, const uint32_t *dpus, size_t count, situ_error *error);

/* These look at a DPU after a launch, as a debugger would, and take no simulated time. */
bool sim_faulted(const sim_system *system, uint32_t dpu, uint32_t *pc);
const uint8_t *sim_memory(const sim_system *system, uint32_t dpu, dpu_memory memory);
/* False if the launch did not start that tasklet; else where it would resume. */
bool sim_tasklet_pc(const sim_system *system, uint32_t dpu, uint32_t tasklet, uint32_t *pc);

#endif
