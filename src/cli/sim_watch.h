/* The trace and the profile of situ sim. */
#ifndef SITU_CLI_SIM_WATCH_H
#define SITU_CLI_SIM_WATCH_H

#include "dpu/sim/sim.h"

typedef struct {
    const char *name;
    uint64_t instructions;
    uint64_t dma_count;
    uint64_t dma_bytes;
} sim_tally;

typedef struct {
    FILE *trace; /* or NULL */
    const dpu_symbol *owners[DPU_MAX_INSTRUCTIONS];
    sim_tally tallies[DPU_MAX_INSTRUCTIONS]; /* each at the first instruction of its symbol */
} sim_watch;

/* The context is a sim_watch. */
sim_observer sim_watch_step;

/* Sorts the tallies, and so ends the watch. */
void sim_watch_print_profile(sim_watch *watch, FILE *stream);

#endif
