/* Says why a tasklet cannot go on. */
#ifndef SITU_DPU_SIM_FAULT_H
#define SITU_DPU_SIM_FAULT_H

#include "dpu/sim/core.h"

/* Each describes a fault at the tasklet's pc, and gives SITU_DEVICE_FAULT. */
situ_status sim_fault(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* For an event that is none of the scheduler's. */
situ_status sim_explain_fault(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error);

#endif
