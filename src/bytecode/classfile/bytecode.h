/* The JVM's instructions, and a decoder that hides their short and wide forms. */
#ifndef SITU_BYTECODE_CLASSFILE_BYTECODE_H
#define SITU_BYTECODE_CLASSFILE_BYTECODE_H

#include "base/error.h"
#include "bytecode/classfile/class.h"
#include "bytecode/classfile/opcodes.h"

/*
 * The decoder gives ILOAD for iload_2 and for wide iload (and so on for all loads and stores), SIPUSH for
 * iconst_m1 to iconst_5 and bipush, LDC for ldc_w and ldc2_w, GOTO for goto_w and JSR for jsr_w.
 */
typedef struct {
    java_opcode opcode;
    uint32_t offset, next;
    uint16_t index;  /* of a local or of a pool entry */
    int32_t value;   /* SIPUSH's constant, IINC's step, NEWARRAY's java_kind, MULTIANEWARRAY's dimensions */
    uint32_t target; /* of a jump; a switch's default */
    uint32_t case_count; /* of a switch */
} java_instruction;

/* A class does not load unless all its instructions decode, with targets, locals and handlers in range. */
situ_status java_check_code(const java_method *method, situ_error *error);

java_instruction java_decode(const java_method *method, uint32_t offset);
void java_switch_case(const java_method *method, const java_instruction *instruction, uint32_t index,
                      int32_t *key, uint32_t *target);

/* True for if*, goto, jsr and the switches. */
bool java_has_target(java_opcode opcode);

/* False for goto, ret, the switches, the returns and athrow. */
bool java_falls_through(java_opcode opcode);

/*
 * The jump targets come first. A ret has none: the instruction after its jsr counts as the jsr's successor.
 */
uint32_t java_successor_count(const java_instruction *instruction);
uint32_t java_successor(const java_method *method, const java_instruction *instruction, uint32_t index);

static inline bool java_handler_covers(const java_handler *handler, uint32_t offset)
{
    return offset >= handler->start && offset < handler->end;
}

/* True for the stores to a local, as the decoder gives them. */
static inline bool java_stores_local(java_opcode opcode)
{
    return opcode >= BC_ISTORE && opcode <= BC_ASTORE;
}

static inline bool java_loads_element(java_opcode opcode)
{
    return opcode >= BC_IALOAD && opcode <= BC_SALOAD;
}

static inline bool java_stores_element(java_opcode opcode)
{
    return opcode >= BC_IASTORE && opcode <= BC_SASTORE;
}

/* True for the four invoke instructions that name a method, which invokedynamic does not. */
static inline bool java_is_named_call(java_opcode opcode)
{
    return opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEINTERFACE;
}

#endif
