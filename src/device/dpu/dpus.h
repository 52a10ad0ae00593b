/* The two kinds of device that are DPUs, and what they share. */
#ifndef SITU_DEVICE_DPU_DPUS_H
#define SITU_DEVICE_DPU_DPUS_H

#include "device/backend.h"
#include "dpu/isa/program.h"

device_opener device_open_sim;
device_opener device_open_upmem;

static inline device_facts dpu_facts(const dpu_chip *chip, uint32_t count, bool simulated)
{
    return (device_facts){.architecture = DEVICE_ARCHITECTURE_DPU,
                          .count = count,
                          .memory_bytes = DPU_MRAM_BYTES,
                          .simulated = simulated,
                          .rank_size = DPU_RANK_SIZE,
                          .first_lock = chip->first_lock};
}

static inline dpu_memory dpu_memory_for(device_space space)
{
    return space == DEVICE_MEMORY ? DPU_MRAM : DPU_WRAM;
}

#endif
