/*
 * The sizes of the DPU that both the runtime and the host need. There are two versions of the chip, and v1B
 * is the smaller. src/dpu/isa/chip.h has the rest.
 */
#ifndef SITU_VM_DPU_HARDWARE_H
#define SITU_VM_DPU_HARDWARE_H

enum {
    DPU_MRAM_BYTES = 64 << 20,
    DPU_INSTRUCTION_BYTES = 8, /* in MRAM, and in an address of IRAM */
    DPU_V1B_WRAM_BYTES = 63488,
    DPU_V1B_INSTRUCTIONS = 3968,
    DPU_V1B_TASKLETS = 16,
};

#endif
