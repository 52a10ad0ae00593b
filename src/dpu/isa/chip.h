/*
 * The two versions of the DPU. Each has three memories: IRAM for instructions, WRAM for loads and stores, and
 * the large MRAM, which code reaches only by DMA. Its hardware threads are called tasklets. Code that runs on
 * both versions keeps within v1B's sizes.
 */
#ifndef SITU_DPU_ISA_CHIP_H
#define SITU_DPU_ISA_CHIP_H

#include <stdint.h>

#include "base/error.h"
#include "vm/dpu/hardware.h"

enum {
    DPU_MAX_WRAM_BYTES = 65536,
    DPU_MAX_INSTRUCTIONS = 4096,
    DPU_MAX_TASKLETS = 24,
    DPU_MAX_LOCKS = 256,
    DPU_V1B_LOCKS = 64,
    DPU_RANK_SIZE = 64,
};

typedef enum { DPU_WRAM, DPU_MRAM, DPU_IRAM, DPU_MEMORY_COUNT } dpu_memory;

typedef struct {
    const char *name;
    uint32_t clock_hertz;
    uint32_t tasklets;
    uint32_t locks;
    uint32_t first_lock; /* the vendor avoids those below it, for a fault of the hardware */
    uint32_t memory_bytes[DPU_MEMORY_COUNT]; /* IRAM counts 8 bytes an instruction */
} dpu_chip;

/* "v1A" or "v1B"; NULL means v1A. */
situ_status dpu_chip_find(const char *name, const dpu_chip **out, situ_error *error);

const char *dpu_memory_name(dpu_memory memory);

/* What the address and size of a transfer by the host must be multiples of. */
static inline uint32_t dpu_memory_alignment(dpu_memory memory)
{
    return memory == DPU_WRAM ? 4 : 8;
}

/* Fails unless the host may transfer this range. */
situ_status dpu_chip_check_range(const dpu_chip *chip, dpu_memory memory, uint64_t address,
                                 uint64_t size_bytes, situ_error *error);

#endif
