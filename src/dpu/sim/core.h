/*
 * The state of one simulated DPU, shared by the executor, the scheduler and the system.
 *
 * An instruction is *private* if it touches only its tasklet's registers and WRAM. The executor runs these in
 * bursts, with no regard for time. Any other is an *event*, which the scheduler performs at its proper time.
 */
#ifndef SITU_DPU_SIM_CORE_H
#define SITU_DPU_SIM_CORE_H

#include "dpu/isa/instruction.h"
#include "dpu/sim/sim.h"

enum {
    SIM_DROPPED = DPU_REGISTER_COUNT, /* the register that takes results written to `zero` */
    SIM_ILLEGAL = DPU_OPCODE_COUNT,   /* an opcode for a word that is no instruction, */
    SIM_PAST_IRAM,                    /* and for the place after the last one */
    SIM_UNDECODED = 0,                /* a handler */
};

/*
 * A predecoded instruction. Where there is a choice, the second source is register rb plus the immediate, one
 * of which is zero. A load or store has its offset in `immediate`, and an immediate to store in `target`.
 */
typedef struct {
    uint32_t immediate;
    uint16_t target;
    uint8_t handler;
    uint8_t opcode;
    uint8_t rc;
    uint8_t ra;
    uint8_t rb;
    uint8_t condition;
    uint8_t extension;
    bool sets;
    bool big_endian;
    bool unknown; /* its meaning is not established */
} sim_operation;

typedef struct {
    uint32_t registers[SIM_DROPPED + 1];
    uint32_t pc;
    uint32_t last_result; /* ZF is set if this is 0 */
    uint32_t carry;
    bool has_event;
    sim_operation event; /* the instruction at pc, if it ended the burst */
} sim_tasklet;

typedef struct sim_decoder sim_decoder;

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

/* dpu.c */
situ_status sim_make_garbage(int *file, situ_error *error);
/* NULL if there is no address space left. */
sim_dpu *sim_dpu_create(const sim_model *model, uint32_t number);
void sim_dpu_destroy(sim_dpu *dpu);
uint8_t *sim_dpu_memory(sim_dpu *dpu, dpu_memory memory);
/* The range must have been checked. NULL writes zeros. */
void sim_dpu_write(sim_dpu *dpu, dpu_memory memory, uint32_t address, const void *bytes, size_t size_bytes);

/* decoder.c: remembers the words that it has seen. Thread-safe. */
sim_decoder *sim_decoder_create(void);
void sim_decoder_destroy(sim_decoder *decoder);
void sim_decode_at(sim_dpu *dpu, uint32_t pc);

/* executor.c. Runs up to `budget` private instructions, at least 1, and gives how many it ran. */
uint32_t sim_execute(sim_dpu *dpu, sim_tasklet *tasklet, uint32_t budget);
uint8_t sim_choose_handler(const sim_operation *operation, uint32_t instruction_limit);

/* profile.c: only for a model with a profiler. Work has an instruction or a DMA. */
void sim_profile_add(sim_dpu *dpu, uint32_t pc, sim_work work);
/* As sim_execute. It also counts the event that ends the burst. */
uint32_t sim_profile_execute(sim_dpu *dpu, sim_tasklet *tasklet, uint32_t budget, uint64_t cycles_each);
void sim_profile_flush(sim_dpu *dpu, const sim_work *launch);
/* Other code is coming to these places. */
void sim_profile_forget(sim_dpu *dpu, size_t first_pc, size_t end_pc);

/* scheduler.c: one launch. */
situ_status sim_dpu_run(sim_dpu *dpu, situ_error *error);

/* fault.c. Each describes a fault at the tasklet's pc, and gives SITU_DEVICE_FAULT. */
situ_status sim_fault(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* For an event that is none of the scheduler's. */
situ_status sim_explain_fault(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error);

#endif
