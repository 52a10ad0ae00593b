/*
 * Instructions that are written for the DPU itself. The opcode says what each operand stands for; a condition
 * and a label may follow. Such a step is `fixed`: its writer may rely on flags, so the optimiser leaves it as
 * it is.
 */
#include "dpu/codegen/native.h"

#include <string.h>

/* The operands before the condition: rc, ra, rb, an immediate, an offset, and rb or an immediate. */
static const char *roles_of(const step *made)
{
    if (step_loads(made))
        return "cao";
    if (step_stores(made))
        return "aos";
    switch (made->code.opcode) {
    case DPU_LDMA:
    case DPU_LDMAI:
    case DPU_SDMA:
        return "abi";
    case DPU_LSL_ADD:
    case DPU_LSL_SUB:
    case DPU_LSR_ADD:
    case DPU_ROL_ADD:
        return "cbai";
    case DPU_MUL_STEP:
    case DPU_DIV_STEP:
        return "cabi";
    case DPU_MOVD:
    case DPU_SWAPD:
        return "cb";
    case DPU_ACQUIRE:
    case DPU_RELEASE:
    case DPU_BOOT:
    case DPU_RESUME:
        return "ai";
    case DPU_FAULT:
        return "i";
    case DPU_STOP:
    case DPU_NOP:
        return "";
    default:
        return "cas";
    }
}

static bool find_opcode(const char *mnemonic, dpu_instruction *code)
{
    size_t length = strcspn(mnemonic, ".");
    const char *suffix = mnemonic + length;
    code->extension = strcmp(suffix, ".s") == 0   ? DPU_SIGNED
                      : strcmp(suffix, ".u") == 0 ? DPU_UNSIGNED
                                                  : DPU_PLAIN;
    for (code->opcode = 0; code->opcode < DPU_OPCODE_COUNT; code->opcode++) {
        const char *name = dpu_opcode_name(code->opcode);
        if (strncmp(name, mnemonic, length) == 0 && !name[length])
            return dpu_opcode_is_known(code->opcode) && (!*suffix || code->extension != DPU_PLAIN);
    }
    return false;
}

static bool find_condition(const char *name, dpu_condition *out)
{
    for (dpu_condition each = 0; each < DPU_CONDITION_COUNT; each++) {
        if (each != DPU_IF_SMALL && each != DPU_IF_LARGE && strcmp(dpu_condition_name(each), name) == 0) {
            *out = each;
            return true;
        }
    }
    return false;
}

static void take_operand(assembly_reader *self, char role, const char *text, step *made)
{
    dpu_instruction *code = &made->code;
    unsigned number;
    bool is_register = register_of_name(text, &number);
    if (role == 'c') {
        code->rc = reader_register(self, text);
    } else if (is_register && (role == 'a' || code->source == DPU_SOURCE_IMMEDIATE_FIRST)) {
        code->ra = number;
    } else if (role == 'b' || (role == 's' && is_register && number != DPU_ZERO)) {
        code->rb = reader_register(self, text);
        code->source = DPU_SOURCE_REGISTER;
    } else if (role != 's' || !is_register) {
        expression value = reader_expression(self, text);
        *(role == 'o' ? &code->offset : &code->immediate) = (int32_t)value.number;
        if (value.symbol)
            made->symbol = value.symbol;
        if (role == 'a')
            code->source = DPU_SOURCE_IMMEDIATE_FIRST;
    }
}

void reader_take_native(assembly_reader *self, const statement *line)
{
    step made = step_of_immediate(DPU_NOP, DPU_ZERO, DPU_ZERO, 0);
    made.fixed = true;
    if (!find_opcode(line->mnemonic + strlen("dpu."), &made.code)) {
        module_fail(self->out, SITU_UNSUPPORTED, "%s is no instruction of known meaning", line->mnemonic);
        return;
    }
    size_t at = 0;
    for (const char *role = roles_of(&made);
         at < line->operand_count && !find_condition(line->operands[at], &made.code.condition) && *role;
         role++)
        take_operand(self, *role, line->operands[at++], &made);
    if (at < line->operand_count && find_condition(line->operands[at], &made.code.condition)) {
        if (++at < line->operand_count)
            made.target = reader_label(self, line->operands[at++]);
        made.code.sets = !made.target && made.code.condition != DPU_IF_FALSE;
    }
    if (at < line->operand_count || !step_encodes(&made))
        module_fail(self->out, SITU_INVALID, "no form of %s has these operands", line->mnemonic);
    reader_add(self, made);
}
