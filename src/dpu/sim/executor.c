/*
 * Runs a tasklet's private instructions (core.h). Each place in IRAM has a predecoded operation, which names
 * a handler. A handler ends in a tail call to the next one, so that pc, budget and flags stay in the host's
 * registers. Common forms have handlers of their own, made from the general code with constant arguments. A
 * place starts with the handler that decodes it, and gets that back when IRAM is written.
 *
 * A handler that cannot go on, as at a bad address, changes nothing and ends the burst with its instruction
 * as the event. So faults are described off this path, in fault.c.
 */
#include "dpu/sim/executor.h"

#include <string.h>

#include "dpu/sim/alu.h"

/* A handler gives the budget that is left. */
#define PARAMETERS                                                                                      \
    sim_dpu *dpu, sim_tasklet *tasklet, const sim_operation *operation, uint32_t budget, uint32_t last, \
        uint32_t carry
#define GO(function, next) \
    __attribute__((musttail)) return (function)(dpu, tasklet, next, budget, last, carry)
#define CONTINUE_AT(next)                       \
    operation = (next);                         \
    if (__builtin_expect(--budget == 0, false)) \
        GO(pause_burst, operation);             \
    GO(handlers[operation->handler], operation)

typedef uint32_t handler(PARAMETERS);

/* clang-format off */
#define COMMON_JUMPS(X) \
    X(SUB, TRUE) X(SUB, Z) X(SUB, NZ) X(SUB, LTU) X(SUB, GEU) X(SUB, LEU) X(SUB, GTU) X(SUB, LTS) X(SUB, GES) \
    X(SUB, LES) X(SUB, GTS) X(ADD, TRUE) X(ADD, Z) X(ADD, NZ) X(OR, TRUE) X(OR, Z) X(OR, NZ) X(AND, Z) X(AND, NZ)
#define LOADS(X) X(LBU) X(LBS) X(LHU) X(LHS) X(LW) X(LD)
#define STORES(X) X(SB) X(SH) X(SW) X(SD)
#define OTHER_HANDLERS(X) \
    X(undecoded) X(event) X(any_alu) X(any_load) X(any_store) X(call) X(mul_step) X(div_step) X(move_pair) X(nop)
/* clang-format on */

#define AS_NUMBER(name) HANDLER_##name,
#define AS_JUMP_NUMBER(opcode, condition) HANDLER_##opcode##_##condition,
enum {
    OTHER_HANDLERS(AS_NUMBER) SIM_ALU_OPCODES(AS_NUMBER) LOADS(AS_NUMBER) STORES(AS_NUMBER)
        COMMON_JUMPS(AS_JUMP_NUMBER) HANDLER_COUNT
};
_Static_assert((int)HANDLER_undecoded == SIM_UNDECODED, "fresh memory holds undecoded operations");

#define AS_DECLARATION(name) static handler run_##name;
#define AS_JUMP_DECLARATION(opcode, condition) static handler run_##opcode##_##condition;
#define AS_ENTRY(name) run_##name,
#define AS_JUMP_ENTRY(opcode, condition) run_##opcode##_##condition,
/* clang-format off */
OTHER_HANDLERS(AS_DECLARATION) SIM_ALU_OPCODES(AS_DECLARATION) LOADS(AS_DECLARATION) STORES(AS_DECLARATION)
COMMON_JUMPS(AS_JUMP_DECLARATION)

static handler *const handlers[HANDLER_COUNT] = {
    OTHER_HANDLERS(AS_ENTRY) SIM_ALU_OPCODES(AS_ENTRY) LOADS(AS_ENTRY) STORES(AS_ENTRY) COMMON_JUMPS(AS_JUMP_ENTRY)
};
/* clang-format on */

static __attribute__((noinline)) uint32_t pause_burst(PARAMETERS)
{
    tasklet->pc = (uint32_t)(operation - dpu->operations);
    tasklet->last_result = last;
    tasklet->carry = carry;
    return budget;
}

static __attribute__((noinline)) uint32_t run_event(PARAMETERS)
{
    tasklet->event = *operation;
    return pause_burst(dpu, tasklet, operation, budget, last, carry);
}

static __attribute__((noinline)) void decode_at(sim_dpu *dpu, uint32_t pc)
{
    if (pc >= dpu->instruction_limit) {
        dpu->operations[pc] = (sim_operation){.opcode = SIM_PAST_IRAM, .handler = HANDLER_event};
        return;
    }
    dpu->operations[pc] = sim_decode(dpu->model->decoder, dpu->iram[pc], dpu->instruction_limit);
    if (pc >= dpu->decoded_limit)
        dpu->decoded_limit = pc + 1;
}

static uint32_t run_undecoded(PARAMETERS)
{
    decode_at(dpu, (uint32_t)(operation - dpu->operations));
    GO(handlers[operation->handler], operation);
}

static uint32_t run_nop(PARAMETERS)
{
    CONTINUE_AT(operation + 1);
}

SIM_INLINE sim_outcome compute(dpu_opcode opcode, const sim_tasklet *tasklet, const sim_operation *operation,
                               uint32_t last, uint32_t carry)
{
    sim_outcome outcome = {.a = tasklet->registers[operation->ra], .previous_tested = last, .carry = carry};
    sim_compute(opcode, tasklet->registers[operation->rb], operation->immediate, &outcome);
    return outcome;
}

/* Two ways on, so that the host predicts the jump and does not wait for its condition. */
#define DEFINE_JUMP(name, opcode, condition)                                    \
    static uint32_t name(PARAMETERS)                                            \
    {                                                                           \
        sim_outcome outcome = compute(opcode, tasklet, operation, last, carry); \
        tasklet->registers[operation->rc] = outcome.result;                     \
        last = outcome.tested;                                                  \
        carry = outcome.carry;                                                  \
        if (sim_holds(condition, &outcome)) {                                   \
            CONTINUE_AT(&dpu->operations[operation->target]);                   \
        }                                                                       \
        CONTINUE_AT(operation + 1);                                             \
    }
#define AS_ALU_HANDLER(opcode) DEFINE_JUMP(run_##opcode, DPU_##opcode, DPU_IF_FALSE)
#define AS_JUMP_HANDLER(opcode, condition) \
    DEFINE_JUMP(run_##opcode##_##condition, DPU_##opcode, DPU_IF_##condition)
SIM_ALU_OPCODES(AS_ALU_HANDLER)
COMMON_JUMPS(AS_JUMP_HANDLER)

/* NULL if the jump is taken and leaves IRAM. */
SIM_INLINE const sim_operation *successor(const sim_dpu *dpu, const sim_operation *operation, bool jumps)
{
    if (!jumps)
        return operation + 1;
    return operation->target < dpu->instruction_limit ? &dpu->operations[operation->target] : NULL;
}

static uint32_t run_any_alu(PARAMETERS)
{
    sim_outcome outcome = compute(operation->opcode, tasklet, operation, last, carry);
    bool holds = sim_holds(operation->condition, &outcome);
    const sim_operation *next = successor(dpu, operation, holds && !operation->sets);
    if (!next || sim_is_uncertain(operation->condition, &outcome))
        GO(run_event, operation);
    sim_deliver(&tasklet->registers[operation->rc], operation->extension,
                operation->sets ? holds : outcome.result);
    last = outcome.tested;
    carry = outcome.carry;
    CONTINUE_AT(next);
}

/* Some forms can hold an odd number, which no assembler writes. It is taken for the even one below. */
SIM_INLINE uint32_t *pair(sim_tasklet *tasklet, uint8_t number)
{
    return &tasklet->registers[number & ~1U];
}

static uint32_t run_mul_step(PARAMETERS)
{
    const uint32_t *db = pair(tasklet, operation->rb);
    uint32_t *dc = pair(tasklet, operation->rc);
    sim_outcome outcome = {
        .a = tasklet->registers[operation->ra], .result = db[0] >> 1, .previous_tested = last};
    const sim_operation *next = successor(
        dpu, operation,
        operation->condition == DPU_IF_Z ? outcome.result == 0 : sim_holds(operation->condition, &outcome));
    if (!next)
        GO(run_event, operation);
    uint32_t adds = -(db[0] & 1); /* a mask, since the host could not predict a branch */
    dc[1] = ((db[1] + (outcome.a << operation->immediate)) & adds) | (dc[1] & ~adds);
    dc[0] = last = outcome.result;
    CONTINUE_AT(next);
}

static uint32_t run_div_step(PARAMETERS)
{
    const uint32_t *db = pair(tasklet, operation->rb);
    uint32_t *dc = pair(tasklet, operation->rc);
    sim_outcome outcome = {.a = tasklet->registers[operation->ra]};
    const sim_operation *next = successor(
        dpu, operation, operation->condition != DPU_IF_FALSE && sim_holds(operation->condition, &outcome));
    if (!next)
        GO(run_event, operation);
    uint32_t shifted = outcome.a << operation->immediate;
    uint32_t fits = -(uint32_t)(db[1] >= shifted);
    dc[1] = ((db[1] - shifted) & fits) | (dc[1] & ~fits);
    dc[0] = (db[0] * 2) - fits;
    CONTINUE_AT(next);
}

static uint32_t run_move_pair(PARAMETERS)
{
    const sim_operation *next = successor(dpu, operation, operation->condition == DPU_IF_TRUE);
    if (!next)
        GO(run_event, operation);
    bool swaps = operation->opcode == DPU_SWAPD;
    uint32_t high = pair(tasklet, operation->rb)[swaps];
    uint32_t low = pair(tasklet, operation->rb)[!swaps];
    pair(tasklet, operation->rc)[0] = high;
    pair(tasklet, operation->rc)[1] = low;
    CONTINUE_AT(next);
}

static uint32_t run_call(PARAMETERS)
{
    uint32_t target =
        tasklet->registers[operation->ra] + tasklet->registers[operation->rb] + operation->immediate;
    if (target >= dpu->instruction_limit)
        GO(run_event, operation);
    tasklet->registers[operation->rc] = (uint32_t)(operation - dpu->operations) + 1;
    CONTINUE_AT(&dpu->operations[target]);
}

/* NULL if the access is misaligned or outside WRAM. */
SIM_INLINE uint8_t *locate(sim_dpu *dpu, const sim_tasklet *tasklet, const sim_operation *operation,
                           uint32_t size_bytes)
{
    uint32_t address = tasklet->registers[operation->ra] + operation->immediate;
    return address < dpu->wram_bytes && !(address & (size_bytes - 1)) ? dpu->wram + address : NULL;
}

SIM_INLINE uint64_t reverse_bytes(uint64_t value, uint32_t size_bytes)
{
    return __builtin_bswap64(value) >> ((64 - (8 * size_bytes)) % 64);
}

SIM_INLINE bool load(sim_dpu *dpu, sim_tasklet *tasklet, const sim_operation *operation, dpu_opcode opcode,
                     bool general)
{
    uint32_t size_bytes = sim_access_bytes(opcode);
    const uint8_t *place = locate(dpu, tasklet, operation, size_bytes);
    if (__builtin_expect(!place, false))
        return false;
    uint64_t value = 0;
    memcpy(&value, place, size_bytes);
    if (general && operation->big_endian)
        value = reverse_bytes(value, size_bytes);
    uint32_t *rc = &tasklet->registers[operation->rc];
    if (opcode == DPU_LD) {
        rc[0] = (uint32_t)(value >> 32);
        rc[1] = (uint32_t)value;
        return true;
    }
    if (opcode == DPU_LBS || opcode == DPU_LHS)
        value = opcode == DPU_LBS ? SIM_SL(value) : (uint32_t)(int16_t)value;
    sim_deliver(rc, general ? operation->extension : DPU_PLAIN, (uint32_t)value);
    return true;
}

SIM_INLINE bool store(sim_dpu *dpu, sim_tasklet *tasklet, const sim_operation *operation, dpu_opcode opcode,
                      bool general)
{
    uint32_t size_bytes = sim_access_bytes(opcode);
    uint8_t *place = locate(dpu, tasklet, operation, size_bytes);
    if (__builtin_expect(!place, false))
        return false;
    uint64_t value = tasklet->registers[operation->rb] | (uint64_t)(int16_t)operation->target;
    if (size_bytes == sizeof value && operation->rb < DPU_ZERO)
        value = (uint64_t)pair(tasklet, operation->rb)[0] << 32 | pair(tasklet, operation->rb)[1];
    if (general && operation->big_endian)
        value = reverse_bytes(value, size_bytes);
    memcpy(place, &value, size_bytes);
    return true;
}

#define DEFINE_ACCESS(name, access, opcode, general)           \
    static uint32_t name(PARAMETERS)                           \
    {                                                          \
        if (!access(dpu, tasklet, operation, opcode, general)) \
            GO(run_event, operation);                          \
        CONTINUE_AT(operation + 1);                            \
    }
#define AS_LOAD_HANDLER(opcode) DEFINE_ACCESS(run_##opcode, load, DPU_##opcode, false)
#define AS_STORE_HANDLER(opcode) DEFINE_ACCESS(run_##opcode, store, DPU_##opcode, false)
LOADS(AS_LOAD_HANDLER)
STORES(AS_STORE_HANDLER)
DEFINE_ACCESS(run_any_load, load, operation->opcode, true)
DEFINE_ACCESS(run_any_store, store, operation->opcode, true)

uint32_t sim_execute(sim_dpu *dpu, sim_tasklet *tasklet, uint32_t budget)
{
    const sim_operation *first = &dpu->operations[tasklet->pc];
    uint32_t left =
        handlers[first->handler](dpu, tasklet, first, budget, tasklet->last_result, tasklet->carry);
    tasklet->has_event = left > 0;
    return budget - left;
}

#define AS_ALU_CHOICE(opcode) [DPU_##opcode] = {HANDLER_##opcode, HANDLER_any_alu},
#define AS_LOAD_CHOICE(opcode) [DPU_##opcode] = {HANDLER_##opcode, HANDLER_any_load},
#define AS_STORE_CHOICE(opcode)                             \
    [DPU_##opcode] = {HANDLER_##opcode, HANDLER_any_store}, \
    [DPU_##opcode##_ID] = {HANDLER_##opcode, HANDLER_any_store},
#define AS_JUMP_CHOICE(opcode, condition) {DPU_##opcode, DPU_IF_##condition, HANDLER_##opcode##_##condition},

/* An opcode without a row is an event. */
static const struct {
    uint8_t plain;
    uint8_t general;
} choices[SIM_PAST_IRAM + 1] = {[DPU_CALL] = {HANDLER_call, HANDLER_call},
                                [DPU_MUL_STEP] = {HANDLER_mul_step, HANDLER_mul_step},
                                [DPU_DIV_STEP] = {HANDLER_div_step, HANDLER_div_step},
                                [DPU_MOVD] = {HANDLER_move_pair, HANDLER_move_pair},
                                [DPU_SWAPD] = {HANDLER_move_pair, HANDLER_move_pair},
                                [DPU_NOP] = {HANDLER_nop, HANDLER_nop},
                                [DPU_TELL] = {HANDLER_nop, HANDLER_nop},
                                SIM_ALU_OPCODES(AS_ALU_CHOICE) LOADS(AS_LOAD_CHOICE) STORES(AS_STORE_CHOICE)};

static const struct {
    uint8_t opcode;
    uint8_t condition;
    uint8_t handler;
} jump_choices[] = {COMMON_JUMPS(AS_JUMP_CHOICE)};

uint8_t sim_choose_handler(const sim_operation *operation, uint32_t instruction_limit)
{
    uint8_t general = choices[operation->opcode].general;
    if (operation->unknown || general == SIM_UNDECODED)
        return HANDLER_event;
    if (operation->sets || operation->big_endian || operation->extension != DPU_PLAIN)
        return general;
    if (operation->condition == DPU_IF_FALSE)
        return choices[operation->opcode].plain;
    for (size_t i = 0; i < sizeof jump_choices / sizeof *jump_choices; i++)
        if (jump_choices[i].opcode == operation->opcode &&
            jump_choices[i].condition == operation->condition && operation->target < instruction_limit)
            return jump_choices[i].handler;
    return general;
}
