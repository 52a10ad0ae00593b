/*
 * Decoding a word is a search of the instruction table, far slower than running it. So all DPUs share a memo
 * of the words seen, and code that is paged in again, or runs on many DPUs, is decoded once. The memo takes
 * no lock: a thread claims an empty entry, fills it, and only then publishes its key. An entry never changes
 * after that. A word that finds no room is just decoded each time.
 */
#include "dpu/sim/decoder.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "dpu/sim/alu.h"

enum { MEMO_BITS = 17, MEMO_PROBES = 4, EMPTY = 0, BEING_FILLED = 1 };

static const uint64_t word_mask = (UINT64_C(1) << DPU_WORD_BITS) - 1;

typedef struct {
    _Atomic uint64_t key; /* the word, inverted */
    sim_operation operation;
} memo_entry;

struct sim_decoder {
    sim_handler_choice *choose;
    memo_entry entries[(1 << MEMO_BITS) + MEMO_PROBES];
};

sim_decoder *sim_decoder_create(sim_handler_choice *choose)
{
    sim_decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder)
        decoder->choose = choose;
    return decoder;
}

void sim_decoder_destroy(sim_decoder *decoder)
{
    free(decoder);
}

static bool is_unknown(const dpu_instruction *instruction)
{
    dpu_opcode opcode = instruction->opcode;
    if (opcode == DPU_STOP) /* it has no result to test */
        return instruction->condition != DPU_IF_TRUE && instruction->condition != DPU_IF_FALSE;
    return instruction->safe || !dpu_opcode_is_known(opcode);
}

static void place_sources(const dpu_instruction *instruction, sim_operation *operation)
{
    dpu_opcode opcode = instruction->opcode;
    if (instruction->source == DPU_SOURCE_IMMEDIATE || instruction->source == DPU_SOURCE_IMMEDIATE_FIRST)
        operation->rb = DPU_ZERO;
    if (instruction->source == DPU_SOURCE_IMMEDIATE_FIRST)
        operation->opcode = opcode == DPU_SUB ? DPU_RSUB : DPU_RSUBC;
    if (sim_access_bytes(opcode)) {
        operation->immediate = (uint32_t)instruction->offset;
        operation->target = (uint16_t)instruction->immediate;
    }
    if (opcode == DPU_SB_ID || opcode == DPU_SH_ID || opcode == DPU_SW_ID || opcode == DPU_SD_ID)
        operation->rb = DPU_ID;
}

static sim_operation predecode(const sim_decoder *decoder, uint64_t word, uint32_t instruction_limit)
{
    dpu_instruction instruction;
    sim_operation operation = {.opcode = SIM_ILLEGAL};
    if (dpu_decode(word, &instruction)) {
        operation = (sim_operation){
            .immediate = (uint32_t)instruction.immediate,
            .target = (uint16_t)instruction.target,
            .opcode = (uint8_t)instruction.opcode,
            .rc = instruction.rc == DPU_ZERO ? SIM_DROPPED : instruction.rc,
            .ra = instruction.ra,
            .rb = instruction.rb,
            .condition = (uint8_t)instruction.condition,
            .extension = (uint8_t)instruction.extension,
            .sets = instruction.sets,
            .big_endian = instruction.big_endian,
            .unknown = is_unknown(&instruction),
        };
        place_sources(&instruction, &operation);
    }
    operation.handler = decoder->choose(&operation, instruction_limit);
    return operation;
}

sim_operation sim_decode(sim_decoder *decoder, uint64_t word, uint32_t instruction_limit)
{
    word &= word_mask;
    memo_entry *first = &decoder->entries[word * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MEMO_BITS)];
    for (memo_entry *entry = first; entry < first + MEMO_PROBES; entry++) {
        uint64_t key = atomic_load_explicit(&entry->key, memory_order_acquire);
        if (key == ~word)
            return entry->operation;
        if (key == EMPTY && atomic_compare_exchange_strong(&entry->key, &key, BEING_FILLED)) {
            entry->operation = predecode(decoder, word, instruction_limit);
            atomic_store_explicit(&entry->key, ~word, memory_order_release);
            return entry->operation;
        }
    }
    return predecode(decoder, word, instruction_limit);
}
