/*
 * The state of one simulated DPU, shared by the executor, the scheduler and the system.
 *
 * An instruction is *private* if it touches only its tasklet's registers and WRAM. The executor runs these in
 * bursts, with no regard for time. Any other is an *event*, which the scheduler performs at its proper time.
 */
#ifndef SITU_DPU_SIM_CORE_H
#define SITU_DPU_SIM_CORE_H

#include "dpu/sim/decoder.h"
#include "dpu/sim/options.h"
#include "dpu/sim/timing.h"

typedef struct {
    uint32_t registers[SIM_DROPPED + 1];
    uint32_t pc;
    uint32_t last_result; /* ZF is set if this is 0 */
    uint32_t carry;
    bool has_event;
    sim_operation event; /* the instruction at pc, if it ended the burst */
} sim_tasklet;

/* What the DPUs of a system have in common. */
typedef struct {
    sim_options options;
    const dpu_chip *chip;
    sim_timing timing;
    sim_decoder *decoder;
    int garbage_file; /* what each DPU starts as, or -1 for zeros */
} sim_model;

typedef enum { SIM_COUNT_CYCLES, SIM_COUNT_INSTRUCTIONS, SIM_COUNT_NOTHING } sim_count_mode;

typedef struct {
    const sim_model *model;
    uint32_t number;
    uint32_t wram_bytes;
    uint32_t instruction_limit;
    uint32_t decoded_limit; /* no operation from here on has been decoded */
    uint32_t booted;        /* the tasklets that the last launch started */
    bool faulted;
    uint32_t fault_pc;
    sim_work work; /* of the last launch */
    sim_count_mode count_mode;
    uint64_t count_base; /* the performance counter, less what the launch has counted in that mode */
    uint32_t costly_count;
    bool locks[DPU_MAX_LOCKS];
    sim_tasklet tasklets[DPU_MAX_TASKLETS];
    _Alignas(64) uint8_t wram[DPU_MAX_WRAM_BYTES];
    uint64_t iram[DPU_MAX_INSTRUCTIONS];
    sim_operation operations[DPU_MAX_INSTRUCTIONS + 1];
    uint16_t costly_pcs[DPU_MAX_INSTRUCTIONS]; /* those with work that the profiler has not collected */
    sim_cost costs[DPU_MAX_INSTRUCTIONS];
    _Alignas(4096) uint8_t mram[DPU_MRAM_BYTES];
} sim_dpu;

#endif
