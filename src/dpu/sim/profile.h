/* Where simulated DPUs spend their work, instruction by instruction. Profiling changes no result or cycle. */
#ifndef SITU_DPU_SIM_PROFILE_H
#define SITU_DPU_SIM_PROFILE_H

#include <stddef.h>
#include <stdint.h>

enum { SIM_CYCLE_FRACTION_BITS = 11 };

typedef struct {
    uint64_t instructions;
    uint64_t dma_count;
    uint64_t dma_bytes;
    uint64_t cycles;
} sim_work;

static inline void sim_work_add(sim_work *sum, const sim_work *more)
{
    sum->instructions += more->instructions;
    sum->dma_count += more->dma_count;
    sum->dma_bytes += more->dma_bytes;
    sum->cycles += more->cycles;
}

/*
 * The work of one instruction. Its cycles have fraction bits, and are the time that its tasklets took over it
 * divided by the number of tasklets alive, so that those of all instructions add up to about the DPU's.
 */
typedef struct {
    sim_work work;
    uint32_t address; /* what `locate` gave */
    uint32_t located;
} sim_cost;

/* Its functions are called on the threads that run DPUs, several at once. */
typedef struct sim_profiler {
    /* A lasting name for the instruction that IRAM now has at pc. Asked once each time that it is loaded. */
    uint32_t (*locate)(void *context, const uint8_t *wram, uint32_t pc);
    /* What costs[pcs[i]] has cost since the last call. `launch` is NULL until the DPU has stopped. */
    void (*collect)(void *context, uint32_t dpu, const sim_cost *costs, const uint16_t *pcs, size_t count,
                    const sim_work *launch);
    void *context;
} sim_profiler;

#endif
