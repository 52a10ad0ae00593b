/* Words as assembly text. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "dpu/isa/forms.h"

#define AS_TEXT(name, text) #text,

const char *dpu_opcode_name(dpu_opcode opcode)
{
    static const char *const names[] = {DPU_OPCODES(AS_TEXT)};
    return names[opcode];
}

const char *dpu_condition_name(dpu_condition condition)
{
    static const char *const names[] = {DPU_CONDITIONS(AS_TEXT)};
    return names[condition];
}

static void print_register(char prefix, uint32_t number, char *text, size_t room)
{
    static const char *const constants[] = {"zero", "one", "lneg", "mneg", "id", "id2", "id4", "id8"};
    if (number < DPU_ZERO)
        (void)snprintf(text, room, "%c%" PRIu32, prefix, number);
    else
        (void)snprintf(text, room, "%s", constants[number - DPU_ZERO]);
}

static void print_operand(const dpu_operand *operand, uint32_t value, char *text, size_t room)
{
    switch (operand->kind) {
    case DPU_KIND_REGISTER:
    case DPU_KIND_ANY_REGISTER:
    case DPU_KIND_ZERO:
        print_register('r', value, text, room);
        break;
    case DPU_KIND_PAIR:
        print_register('d', value, text, room);
        break;
    case DPU_KIND_SAFE:
    case DPU_KIND_ANY_SAFE:
        print_register('s', value, text, room);
        break;
    case DPU_KIND_SIGNED:
        (void)snprintf(text, room, "%" PRId32, (int32_t)value);
        break;
    case DPU_KIND_UNSIGNED:
        (void)snprintf(text, room, "0x%" PRIx32, value);
        break;
    case DPU_KIND_CONDITION:
        (void)snprintf(text, room, "%s", dpu_condition_name(operand->conditions->codes[value].condition));
        break;
    case DPU_KIND_ENDIAN:
        (void)snprintf(text, room, "%s", value ? "!big" : "!little");
        break;
    }
}

void dpu_disassemble(uint64_t word, char text[DPU_TEXT_BYTES])
{
    static const char *const suffixes[] = {[DPU_PLAIN] = "", [DPU_SIGNED] = ".s", [DPU_UNSIGNED] = ".u"};
    dpu_form form;
    if (!dpu_form_unpack(word, &form)) {
        (void)snprintf(text, DPU_TEXT_BYTES, "illegal 0x%012" PRIx64, word);
        return;
    }
    (void)snprintf(text, DPU_TEXT_BYTES, "%s%s", dpu_opcode_name(form.family->opcode),
                   suffixes[form.layout->extension]);
    for (size_t i = 0; form.layout->operands[i]; i++) {
        if (form.layout->operands[i]->conditions == &dpu_false_conditions)
            continue;
        char operand[DPU_TEXT_BYTES / 4];
        print_operand(form.layout->operands[i], form.values[i], operand, sizeof operand);
        size_t length = strlen(text);
        (void)snprintf(text + length, DPU_TEXT_BYTES - length, "%s%s", i ? ", " : " ", operand);
    }
}
