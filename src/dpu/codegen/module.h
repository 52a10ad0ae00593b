/*
 * A module is a piece of assembly text on its way to DPU code: symbols, data and functions. A function is a
 * list of steps. Most steps are one DPU instruction. Labels, calls and returns are steps too, but only the
 * linker knows which instructions they take. codegen.h lists the passes.
 *
 * The first failure sticks to the module, and later work may be skipped, so that passes need not check each
 * allocation. Every instruction can be encoded at all times.
 */
#ifndef SITU_DPU_CODEGEN_MODULE_H
#define SITU_DPU_CODEGEN_MODULE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"
#include "base/vector.h"
#include "dpu/isa/instruction.h"

/*
 * RV32's registers, placed so that 64-bit values and the saves of a prologue fall into pairs. LLVM knows
 * nothing of two: `scratch` holds values inside the few instructions that stand for one, and `limit` is the
 * linker's.
 */
/* clang-format off */
#define CODEGEN_REGISTERS(X) \
    X(A1, a1) X(A0, a0) X(A3, a3) X(A2, a2) X(A5, a5) X(A4, a4) X(A7, a7) X(A6, a6) \
    X(T1, t1) X(T0, t0) X(T2, t2) X(SCRATCH, scratch) X(RA, ra) X(S0, s0) X(S1, s1) X(S2, s2) \
    X(S3, s3) X(S4, s4) X(S5, s5) X(S6, s6) X(S7, s7) X(TP, tp) X(SP, sp) X(LIMIT, limit)
/* clang-format on */

#define CODEGEN_AS_REGISTER(name, text) REGISTER_##name,
enum { CODEGEN_REGISTERS(CODEGEN_AS_REGISTER) };

typedef uint32_t register_set;

enum {
    ARGUMENT_REGISTERS = (1 << REGISTER_T1) - 1,
    CALLER_SAVED_REGISTERS = (1 << REGISTER_S0) - 1,
    MULTIPLY_REGISTERS = 1 << REGISTER_A6 | 1 << REGISTER_A7 | 1 << REGISTER_T0 | 1 << REGISTER_T1 |
                         1 << REGISTER_T2 | 1 << REGISTER_SCRATCH,
    SYSTEM_REGISTERS = 1 << REGISTER_TP | 1 << REGISTER_SP | 1 << REGISTER_LIMIT,
    ALL_REGISTERS = (1 << DPU_ZERO) - 1,
};

static inline register_set register_bit(unsigned number)
{
    return 1U << number & ALL_REGISTERS;
}

/* An instruction that names a symbol has room for any value of it below this. */
enum { SYMBOL_VALUE_LIMIT = 3 << 20 };

/* A module's data may ask for this alignment at most, so a linker starts it on a multiple. */
enum { DATA_ALIGNMENT_SHIFT = 4, DATA_ALIGNMENT = 1 << DATA_ALIGNMENT_SHIFT };

typedef struct step step;
typedef struct function function;

typedef enum { SYMBOL_UNDEFINED, SYMBOL_CODE, SYMBOL_DATA, SYMBOL_ALIAS } symbol_kind;

typedef struct symbol {
    const char *name;
    symbol_kind kind;
    bool global;
    bool names_function;
    bool address_taken;
    uint32_t value;       /* of data, its offset in the module's; then the address that a linker gives it */
    uint32_t size_bytes;  /* of data */
    struct symbol *alias; /* or, for an undefined one, its definition elsewhere */
    function *owner;
    step *label;
    register_set live; /* on arrival */
    uint32_t jump_count;
    struct symbol *next;
} symbol;

typedef enum {
    STEP_PLAIN, /* one DPU instruction */
    STEP_LABEL, /* defines `target` */
    STEP_CALL,  /* of `symbol`, or else through code.ra */
    STEP_TAIL,  /* likewise; through a register it may also be the jump of a switch */
    STEP_RETURN,
    STEP_FRAME, /* marks a prologue that makes a frame of code.immediate bytes (frames.h) */
} step_kind;

/* Registers that an instruction does not use are DPU_ZERO. */
struct step {
    step_kind kind;
    dpu_instruction code;
    symbol *symbol; /* is added to the offset of a load or store, or else to the immediate */
    symbol *target;
    uint32_t site;     /* the line of the last .loc before it, or 0 */
    bool fixed;        /* written for the DPU, or part of a carry chain: no pass changes it */
    register_set live; /* afterwards, on either way out */
    step *previous;
    step *next;
};

/* Its first step is its label. */
struct function {
    symbol *name;
    const char *section; /* such as ".text" */
    step *first;
    step *last;
    uint32_t frame_bytes;
    function *next;
};

typedef struct {
    uint32_t offset;
    symbol *symbol; /* is added to the word there */
} data_reference;

typedef struct {
    arena memory;
    situ_error *error;
    situ_status status;
    symbol *symbols;
    table globals;
    function *functions;
    VECTOR(uint8_t) data;
    VECTOR(data_reference) references;
    step spare_step; /* this and the next stand in when memory runs out */
    symbol spare_symbol;
} module;

void module_fail(module *self, situ_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void module_need(module *self, bool allocated);
void module_release(module *self);
symbol *module_new_symbol(module *self, const char *name);

/* Puts the step, or a copy, after `place`, which is NULL in an empty function. */
void function_link(function *owner, step *place, step *added);
step *function_insert(module *self, function *owner, step *place, const step *model);
void function_remove(function *owner, step *unwanted);

step step_of_registers(dpu_opcode opcode, unsigned rc, unsigned ra, unsigned rb);
step step_of_immediate(dpu_opcode opcode, unsigned rc, unsigned ra, int32_t immediate);
step step_of_memory(dpu_opcode opcode, unsigned value, unsigned base, int32_t offset);
step step_of_jump(symbol *target);
step step_of_label(symbol *label);

/* False if no instruction has room for its operands. */
bool step_encodes(const step *self);
bool step_loads(const step *self);
bool step_stores(const step *self);
bool step_only_jumps(const step *self);
bool step_goes_on(const step *self);
bool step_writes_carry(const step *self);

/* True for an instruction that does nothing but compute its destination. */
bool step_is_pure(const step *self);
register_set step_reads(const step *self);
register_set step_writes(const step *self);

#endif
