/*
 * Between instructions, forms and words, by a search of the table in forms.c. To encode, it takes the first
 * form of the opcode from which each operand reads back unchanged; so a value that is too wide needs no test
 * of its own. To decode, it takes the first form whose fixed bits match and whose operands are all legal.
 */
#include "dpu/isa/forms.h"

static uint32_t extract(const dpu_operand *operand, uint64_t word)
{
    if (operand->kind == DPU_KIND_ZERO)
        return DPU_ZERO;
    uint32_t value = 0;
    for (unsigned bit = 0; bit < operand->width; bit++)
        value |= (uint32_t)((word & operand->bits[bit]) != 0) << bit;
    if (operand->kind == DPU_KIND_SIGNED && (word & operand->bits[operand->width - 1]))
        value |= UINT32_MAX << operand->width;
    return value;
}

static uint64_t deposit(const dpu_operand *operand, uint32_t value)
{
    uint64_t word = 0;
    for (unsigned bit = 0; bit < operand->width; bit++)
        word |= value >> bit & 1 ? operand->bits[bit] : 0;
    return word;
}

static bool is_legal(const dpu_operand *operand, uint32_t value)
{
    switch (operand->kind) {
    case DPU_KIND_REGISTER:
    case DPU_KIND_PAIR:
    case DPU_KIND_SAFE:
        return value < DPU_ZERO;
    case DPU_KIND_CONDITION:
        return operand->conditions->codes[value].defined;
    default:
        return true;
    }
}

static bool has_fixed_bits(const dpu_family *family, const dpu_layout *layout, uint64_t word)
{
    return (word & layout->fixed.mask) == (family->bits | layout->fixed.value) &&
           !(layout->excluded && (word & layout->excluded->mask) == layout->excluded->value);
}

static bool extract_all(uint64_t word, dpu_form *form)
{
    for (size_t i = 0; form->layout->operands[i]; i++) {
        form->values[i] = extract(form->layout->operands[i], word);
        if (!is_legal(form->layout->operands[i], form->values[i]))
            return false;
    }
    return true;
}

bool dpu_form_unpack(uint64_t word, dpu_form *form)
{
    if (word >> DPU_WORD_BITS)
        return false;
    for (const dpu_family *family = dpu_families; family < dpu_families + dpu_family_count; family++) {
        if ((word & family->bits) != family->bits)
            continue;
        for (size_t i = 0; i < family->layout_count; i++) {
            if (!has_fixed_bits(family, &family->layouts[i], word))
                continue;
            *form = (dpu_form){family, &family->layouts[i], {0}};
            if (extract_all(word, form))
                return true;
        }
    }
    return false;
}

bool dpu_form_pack(const dpu_form *form, uint64_t *word)
{
    const dpu_operand *const *operands = form->layout->operands;
    uint64_t packed = form->family->bits | form->layout->fixed.value;
    for (size_t i = 0; operands[i]; i++) {
        packed |= deposit(operands[i], form->values[i]);
        if (extract(operands[i], packed) != form->values[i] || !is_legal(operands[i], form->values[i]))
            return false;
    }
    if (!has_fixed_bits(form->family, form->layout, packed))
        return false;
    *word = packed;
    return true;
}

static bool is_safe(const dpu_operand *operand)
{
    return operand->kind == DPU_KIND_SAFE || operand->kind == DPU_KIND_ANY_SAFE;
}

/* A code outside every class if the condition is not in this one. */
static uint32_t condition_code(const dpu_condition_class *class, dpu_condition condition)
{
    uint32_t code = 0;
    while (code < DPU_CONDITION_CODES &&
           !(class->codes[code].defined && class->codes[code].condition == condition))
        code++;
    return code;
}

static uint32_t operand_value(const dpu_instruction *instruction, const dpu_operand *operand)
{
    switch (operand->role) {
    case DPU_ROLE_RC:
        return instruction->rc;
    case DPU_ROLE_RA:
        return instruction->ra;
    case DPU_ROLE_RB:
        return instruction->rb;
    case DPU_ROLE_IMMEDIATE:
        return (uint32_t)instruction->immediate;
    case DPU_ROLE_OFFSET:
        return (uint32_t)instruction->offset;
    case DPU_ROLE_TARGET:
        return instruction->target;
    case DPU_ROLE_CONDITION:
        return condition_code(operand->conditions, instruction->condition);
    default:
        return instruction->big_endian;
    }
}

/* Whether the layout has a place for all that the instruction asks for. */
static bool suits(const dpu_layout *layout, const dpu_instruction *instruction)
{
    unsigned roles = 0;
    bool safe = false;
    for (const dpu_operand *const *operand = layout->operands; *operand; operand++) {
        roles |= 1U << (*operand)->role;
        safe = safe || is_safe(*operand);
    }
    bool jumps = roles & 1U << DPU_ROLE_TARGET;
    if (safe != instruction->safe || (instruction->big_endian && !(roles & 1U << DPU_ROLE_ENDIAN)))
        return false;
    if (instruction->condition == DPU_IF_FALSE)
        return !instruction->sets;
    return (roles & 1U << DPU_ROLE_CONDITION) && jumps != instruction->sets;
}

static bool encode_as(const dpu_family *family, const dpu_layout *layout, const dpu_instruction *instruction,
                      uint64_t *word)
{
    if (layout->extension != instruction->extension || !suits(layout, instruction))
        return false;
    dpu_form form = {family, layout, {0}};
    for (size_t i = 0; layout->operands[i]; i++) {
        form.values[i] = operand_value(instruction, layout->operands[i]);
        if (layout->operands[i]->kind == DPU_KIND_PAIR && form.values[i] % 2)
            return false;
    }
    return dpu_form_pack(&form, word);
}

bool dpu_encode(const dpu_instruction *instruction, uint64_t *word)
{
    for (const dpu_family *family = dpu_families; family < dpu_families + dpu_family_count; family++) {
        if (family->opcode != instruction->opcode ||
            (family->source != DPU_SOURCE_ANY && family->source != instruction->source))
            continue;
        for (size_t i = 0; i < family->layout_count; i++)
            if (encode_as(family, &family->layouts[i], instruction, word))
                return true;
    }
    return false;
}

static void assign(dpu_instruction *instruction, const dpu_operand *operand, uint32_t value)
{
    switch (operand->role) {
    case DPU_ROLE_RC:
        instruction->rc = (uint8_t)value;
        break;
    case DPU_ROLE_RA:
        instruction->ra = (uint8_t)value;
        break;
    case DPU_ROLE_RB:
        instruction->rb = (uint8_t)value;
        break;
    case DPU_ROLE_IMMEDIATE:
        instruction->immediate = (int32_t)value;
        break;
    case DPU_ROLE_OFFSET:
        instruction->offset = (int32_t)value;
        break;
    case DPU_ROLE_CONDITION:
        instruction->condition = operand->conditions->codes[value].condition;
        instruction->sets = instruction->condition != DPU_IF_FALSE;
        break;
    case DPU_ROLE_TARGET: /* always after the condition */
        instruction->target = value;
        instruction->sets = false;
        break;
    case DPU_ROLE_ENDIAN:
        instruction->big_endian = value;
        break;
    }
    instruction->safe = instruction->safe || is_safe(operand);
}

bool dpu_decode(uint64_t word, dpu_instruction *instruction)
{
    dpu_form form;
    if (!dpu_form_unpack(word, &form))
        return false;
    *instruction = (dpu_instruction){
        .opcode = form.family->opcode, .extension = form.layout->extension, .source = form.family->source};
    for (size_t i = 0; form.layout->operands[i]; i++)
        assign(instruction, form.layout->operands[i], form.values[i]);
    return true;
}
