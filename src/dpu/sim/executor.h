/* Runs the instructions that touch only a tasklet's registers and WRAM. */
#ifndef SITU_DPU_SIM_EXECUTOR_H
#define SITU_DPU_SIM_EXECUTOR_H

#include "dpu/sim/core.h"

/* Runs up to `budget` of them, at least 1, and gives how many it ran. */
uint32_t sim_execute(sim_dpu *dpu, sim_tasklet *tasklet, uint32_t budget);

sim_handler_choice sim_choose_handler;

#endif
