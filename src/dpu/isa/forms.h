/*
 * The table behind the encoder, the decoder and the disassembler. A *form* is one way to write an
 * instruction, such as `add` with a register, an immediate and a jump: some fixed bits, and a place for each
 * operand. Many opcodes arrange their operands alike, so a form is a *layout*, which they share, plus the
 * bits of a *family*, which is one opcode.
 */
#ifndef SITU_DPU_ISA_FORMS_H
#define SITU_DPU_ISA_FORMS_H

#include "dpu/isa/conditions.h"

enum { DPU_MAX_OPERANDS = 6 };

/* The member of dpu_instruction that an operand stands for. */
typedef enum {
    DPU_ROLE_RC,
    DPU_ROLE_RA,
    DPU_ROLE_RB,
    DPU_ROLE_IMMEDIATE,
    DPU_ROLE_OFFSET,
    DPU_ROLE_TARGET,
    DPU_ROLE_CONDITION,
    DPU_ROLE_ENDIAN
} dpu_role;

typedef enum {
    DPU_KIND_REGISTER, /* r0 to r23; a higher number in the field selects another form */
    DPU_KIND_ANY_REGISTER,
    DPU_KIND_PAIR,
    DPU_KIND_SAFE,
    DPU_KIND_ANY_SAFE,
    DPU_KIND_ZERO,
    DPU_KIND_SIGNED,
    DPU_KIND_UNSIGNED,
    DPU_KIND_CONDITION,
    DPU_KIND_ENDIAN,
} dpu_operand_kind;

typedef struct {
    dpu_role role;
    dpu_operand_kind kind;
    unsigned width;
    const dpu_condition_class *conditions;
    uint64_t bits[32]; /* for each bit of the operand, where the word has it: mostly one place */
} dpu_operand;

typedef struct {
    uint64_t mask;
    uint64_t value;
} dpu_pattern;

typedef struct {
    dpu_pattern fixed;
    const dpu_pattern *excluded;
    dpu_extension extension;
    const dpu_operand *operands[DPU_MAX_OPERANDS + 1]; /* in assembly order, then NULL */
} dpu_layout;

typedef struct {
    dpu_opcode opcode;
    dpu_source source;
    uint64_t bits;
    const dpu_layout *layouts;
    size_t layout_count;
} dpu_family;

extern const dpu_family dpu_families[];
extern const size_t dpu_family_count;

/* A form with the values of its operands. */
typedef struct {
    const dpu_family *family;
    const dpu_layout *layout;
    uint32_t values[DPU_MAX_OPERANDS];
} dpu_form;

/* False if the word would not read back as these values. */
bool dpu_form_pack(const dpu_form *form, uint64_t *word);
bool dpu_form_unpack(uint64_t word, dpu_form *form);

#endif
