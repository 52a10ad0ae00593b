/* Gathers the costs of profile.h. Only for a model with a profiler. */
#ifndef SITU_DPU_SIM_PROFILING_H
#define SITU_DPU_SIM_PROFILING_H

#include "dpu/sim/core.h"

/* Work has an instruction or a DMA. */
void sim_profile_add(sim_dpu *dpu, uint32_t pc, sim_work work);
/* As sim_execute. It also counts the event that ends the burst. */
uint32_t sim_profile_execute(sim_dpu *dpu, sim_tasklet *tasklet, uint32_t budget, uint64_t cycles_each);
void sim_profile_flush(sim_dpu *dpu, const sim_work *launch);
/* Other code is coming to these places. */
void sim_profile_forget(sim_dpu *dpu, size_t first_pc, size_t end_pc);

#endif
