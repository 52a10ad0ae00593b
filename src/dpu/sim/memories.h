/* Makes a simulated DPU, and writes its memories. */
#ifndef SITU_DPU_SIM_MEMORIES_H
#define SITU_DPU_SIM_MEMORIES_H

#include "dpu/sim/core.h"

situ_status sim_make_garbage(int *file, situ_error *error);
/* NULL if there is no address space left. */
sim_dpu *sim_dpu_create(const sim_model *model, uint32_t number);
void sim_dpu_destroy(sim_dpu *dpu);
uint8_t *sim_dpu_memory(sim_dpu *dpu, dpu_memory memory);
/* The range must have been checked. NULL writes zeros. */
void sim_dpu_write(sim_dpu *dpu, dpu_memory memory, uint32_t address, const void *bytes, size_t size_bytes);

#endif
