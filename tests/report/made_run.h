/* A recorder that is told of a run which never took place. */
#ifndef SITU_TESTS_REPORT_MADE_RUN_H
#define SITU_TESTS_REPORT_MADE_RUN_H

#include "report/report.h"

/* A method is its name. The code at address N is line N % 10 of method N / 10, or else the runtime's. */
typedef struct {
    situ_counters counters;
    recorder *recorder;
    const char *const *methods;
    size_t method_count;
    situ_error error;
} made_run;

/* Of simulated DPUs. */
situ_status made_run_open(made_run *self, uint32_t dpus, const char *const *methods, size_t method_count);

/* One launch of one DPU, with a write of 8 bytes a call before it. Its cycles are all at the address. */
void made_run_launch(made_run *self, recorded_calls calls, uint32_t address, sim_work work);

#endif
