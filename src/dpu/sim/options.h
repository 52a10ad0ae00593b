/* How a system of simulated DPUs is set up. */
#ifndef SITU_DPU_SIM_OPTIONS_H
#define SITU_DPU_SIM_OPTIONS_H

#include <signal.h>
#include <stdbool.h>

#include "dpu/sim/profile.h"

typedef struct {
    uint64_t cycle; /* since the launch */
    uint64_t word;
    uint64_t repeats; /* more than 1 where a tasklet waited by jumping to the same instruction */
    uint32_t tasklet;
    uint32_t pc;
    uint32_t dma_bytes;
} sim_step;

typedef void sim_observer(void *context, const sim_step *step);

/* A zero or NULL member takes the default. */
typedef struct {
    uint32_t count;
    const char *chip;
    const char *timing_path;
    uint64_t cycle_limit; /* for one launch */
    unsigned threads;
    bool garbage;  /* memory and registers start as noise, as on hardware, instead of as zeros */
    bool lockstep; /* tasklets take turns after every instruction */
    const volatile sig_atomic_t *interrupted; /* ends a launch once it is set */
    sim_observer *observer; /* sees each instruction, on the thread that runs it; implies lockstep */
    void *observer_context;
    const sim_profiler *profiler;
} sim_options;

#endif
