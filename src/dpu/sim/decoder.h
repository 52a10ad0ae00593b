/* Instructions in the form in which the simulator runs them. */
#ifndef SITU_DPU_SIM_DECODER_H
#define SITU_DPU_SIM_DECODER_H

#include "dpu/isa/instruction.h"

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

typedef struct sim_decoder sim_decoder;

/* Gives an operation's `handler`, on a chip whose IRAM has so many instructions. */
typedef uint8_t sim_handler_choice(const sim_operation *operation, uint32_t instruction_limit);

sim_decoder *sim_decoder_create(sim_handler_choice *choose);
void sim_decoder_destroy(sim_decoder *decoder);

/* Thread-safe. The limit is the same in all calls. */
sim_operation sim_decode(sim_decoder *decoder, uint64_t word, uint32_t instruction_limit);

#endif
