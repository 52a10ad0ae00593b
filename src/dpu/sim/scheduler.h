/* Runs one launch of a DPU, and times it. */
#ifndef SITU_DPU_SIM_SCHEDULER_H
#define SITU_DPU_SIM_SCHEDULER_H

#include "dpu/sim/core.h"

situ_status sim_dpu_run(sim_dpu *dpu, situ_error *error);

#endif
