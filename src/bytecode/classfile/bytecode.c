/*
 * Decodes by the table in opcodes.h, and then gives short and wide forms the opcode of the plain one, so that
 * `iload_2` and `wide iload 2` are the same instruction to all callers. Decoding keeps no state, and does not
 * report failure: a class loads only after one pass has found where its instructions start, and a second has
 * checked that each jump and handler leads to such a start.
 */
#include "bytecode/classfile/bytecode.h"

#include <stdlib.h>

#include "bytecode/classfile/reader.h"

#define AS_INFO(name, opcode, operands, taken, given) [opcode] = {#name, OPERANDS_##operands, taken, given},
const java_opcode_info java_opcodes[JAVA_OPCODE_COUNT] = {JAVA_OPCODES(AS_INFO)};

enum { FIRST_ARRAY_TYPE = 4, LAST_ARRAY_TYPE = 11, SHORT_FORMS = 4 };

/* The opcode's byte included. A switch and a widened iinc are longer. */
static const uint8_t instruction_bytes[] = {
    [OPERANDS_NONE] = 1,    [OPERANDS_BYTE] = 2,          [OPERANDS_SHORT] = 3,
    [OPERANDS_LOCAL] = 2,   [OPERANDS_INCREMENT] = 3,     [OPERANDS_SMALL_POOL] = 2,
    [OPERANDS_POOL] = 3,    [OPERANDS_POOL_AND_BYTE] = 4, [OPERANDS_POOL_AND_SHORT] = 5,
    [OPERANDS_JUMP] = 3,    [OPERANDS_FAR_JUMP] = 5,      [OPERANDS_SWITCH] = 1,
    [OPERANDS_WIDENED] = 4,
};

static int32_t read_s8(const uint8_t *bytes)
{
    return (*bytes ^ 0x80) - 0x80;
}

static uint32_t switch_start(uint32_t offset)
{
    return (offset + 4) & ~3U;
}

static bool decode_switch(const java_method *method, java_instruction *instruction)
{
    bool is_table = instruction->opcode == BC_TABLESWITCH;
    uint32_t start = switch_start(instruction->offset);
    int64_t cases_start = start + (is_table ? 12 : 8);
    if (cases_start > method->code_bytes)
        return false;
    const uint8_t *header = method->code + start;
    int64_t count = (int32_t)read_u32(header + 4);
    if (is_table)
        count = (int32_t)read_u32(header + 8) - count + 1;
    int64_t end = cases_start + (count * (is_table ? 4 : 8));
    instruction->target = instruction->offset + read_u32(header);
    instruction->case_count = (uint32_t)count;
    instruction->next = (uint32_t)end;
    return count >= 0 && end <= method->code_bytes;
}

static bool decode_widened(const java_method *method, java_instruction *instruction)
{
    const uint8_t *operands = method->code + instruction->offset + 1;
    if (operands[0] >= JAVA_OPCODE_COUNT)
        return false;
    instruction->opcode = (java_opcode)operands[0];
    instruction->index = read_u16(operands + 1);
    if (instruction->opcode != BC_IINC)
        return java_opcodes[instruction->opcode].operands == OPERANDS_LOCAL;
    instruction->next += 2;
    if (instruction->next > method->code_bytes)
        return false;
    instruction->value = (int16_t)read_u16(operands + 3);
    return true;
}

static bool decode_operands(const java_method *method, java_instruction *instruction)
{
    const uint8_t *operands = method->code + instruction->offset + 1;
    switch (java_opcodes[instruction->opcode].operands) {
    case OPERANDS_NONE:
        break;
    case OPERANDS_BYTE:
        instruction->value = read_s8(operands);
        break;
    case OPERANDS_SHORT:
        instruction->value = (int16_t)read_u16(operands);
        break;
    case OPERANDS_INCREMENT:
        instruction->index = operands[0];
        instruction->value = read_s8(operands + 1);
        break;
    case OPERANDS_LOCAL:
    case OPERANDS_SMALL_POOL:
        instruction->index = operands[0];
        break;
    case OPERANDS_POOL_AND_BYTE:
        instruction->index = read_u16(operands);
        instruction->value = operands[2];
        return instruction->value > 0;
    case OPERANDS_POOL:
    case OPERANDS_POOL_AND_SHORT:
        instruction->index = read_u16(operands);
        break;
    case OPERANDS_JUMP:
        instruction->target = instruction->offset + (uint32_t)(int16_t)read_u16(operands);
        break;
    case OPERANDS_FAR_JUMP:
        instruction->target = instruction->offset + read_u32(operands);
        break;
    case OPERANDS_SWITCH:
        return decode_switch(method, instruction);
    case OPERANDS_WIDENED:
        return decode_widened(method, instruction);
    }
    return true;
}

static void expand_local(java_instruction *instruction, java_opcode first_short, java_opcode first_long)
{
    unsigned position = instruction->opcode - first_short;
    instruction->opcode = (java_opcode)(first_long + (position / SHORT_FORMS));
    instruction->index = position % SHORT_FORMS;
}

static bool normalize(java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    if (opcode >= BC_ICONST_M1 && opcode <= BC_ICONST_5) {
        instruction->value = (int32_t)opcode - BC_ICONST_0;
        instruction->opcode = BC_SIPUSH;
    } else if (opcode == BC_BIPUSH) {
        instruction->opcode = BC_SIPUSH;
    } else if (opcode == BC_LDC_W || opcode == BC_LDC2_W) {
        instruction->opcode = BC_LDC;
    } else if (opcode == BC_GOTO_W || opcode == BC_JSR_W) {
        instruction->opcode = opcode == BC_GOTO_W ? BC_GOTO : BC_JSR;
    } else if (opcode >= BC_ILOAD_0 && opcode <= BC_ALOAD_3) {
        expand_local(instruction, BC_ILOAD_0, BC_ILOAD);
    } else if (opcode >= BC_ISTORE_0 && opcode <= BC_ASTORE_3) {
        expand_local(instruction, BC_ISTORE_0, BC_ISTORE);
    } else if (opcode == BC_NEWARRAY) {
        if (instruction->value < FIRST_ARRAY_TYPE || instruction->value > LAST_ARRAY_TYPE)
            return false;
        instruction->value = (uint8_t)"ZCFDBSIJ"[instruction->value - FIRST_ARRAY_TYPE];
    }
    return true;
}

static bool decode(const java_method *method, uint32_t offset, java_instruction *instruction)
{
    *instruction = (java_instruction){.offset = offset, .next = method->code_bytes};
    if (offset >= method->code_bytes || method->code[offset] >= JAVA_OPCODE_COUNT)
        return false;
    instruction->opcode = (java_opcode)method->code[offset];
    instruction->next = offset + instruction_bytes[java_opcodes[instruction->opcode].operands];
    return instruction->next <= method->code_bytes && decode_operands(method, instruction) &&
           normalize(instruction);
}

java_instruction java_decode(const java_method *method, uint32_t offset)
{
    java_instruction instruction;
    decode(method, offset, &instruction);
    return instruction;
}

void java_switch_case(const java_method *method, const java_instruction *instruction, uint32_t index,
                      int32_t *key, uint32_t *target)
{
    const uint8_t *header = method->code + switch_start(instruction->offset);
    if (instruction->opcode == BC_TABLESWITCH) {
        *key = (int32_t)(read_u32(header + 4) + index);
        *target = instruction->offset + read_u32(header + 12 + ((size_t)index * 4));
    } else {
        *key = (int32_t)read_u32(header + 8 + ((size_t)index * 8));
        *target = instruction->offset + read_u32(header + 12 + ((size_t)index * 8));
    }
}

bool java_has_target(java_opcode opcode)
{
    java_operands operands = java_opcodes[opcode].operands;
    return operands == OPERANDS_JUMP || operands == OPERANDS_FAR_JUMP || operands == OPERANDS_SWITCH;
}

bool java_falls_through(java_opcode opcode)
{
    return opcode != BC_GOTO && opcode != BC_GOTO_W && opcode != BC_ATHROW &&
           (opcode < BC_RET || opcode > BC_RETURN);
}

static bool local_fits(const java_method *method, const java_instruction *instruction)
{
    const java_opcode_info *info = &java_opcodes[instruction->opcode];
    if (info->operands != OPERANDS_LOCAL && info->operands != OPERANDS_INCREMENT)
        return true;
    return instruction->index + (info->taken_words + info->given_words == 2) < method->max_locals;
}

static bool is_start(const java_method *method, const bool *starts, uint32_t offset)
{
    return offset < method->code_bytes && starts[offset];
}

static bool targets_fit(const java_method *method, const bool *starts, const java_instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        int32_t key;
        uint32_t target;
        java_switch_case(method, instruction, i, &key, &target);
        if (!is_start(method, starts, target))
            return false;
    }
    return !java_has_target(instruction->opcode) || is_start(method, starts, instruction->target);
}

static bool handler_fits(const java_method *method, const bool *starts, const java_handler *handler)
{
    return handler->start < handler->end && is_start(method, starts, handler->start) &&
           (handler->end == method->code_bytes || is_start(method, starts, handler->end)) &&
           is_start(method, starts, handler->target);
}

static situ_status check_code(const java_method *method, bool *starts, situ_error *error)
{
    java_instruction instruction = {0};
    for (uint32_t offset = 0; offset < method->code_bytes; offset = instruction.next) {
        if (!decode(method, offset, &instruction) || !local_fits(method, &instruction))
            return situ_fail(error, SITU_INVALID, "a bad instruction at offset %u", offset);
        starts[offset] = true;
    }
    if (java_falls_through(instruction.opcode))
        return situ_fail(error, SITU_INVALID, "execution runs past the end of the code");
    for (uint32_t offset = 0; offset < method->code_bytes; offset = instruction.next) {
        instruction = java_decode(method, offset);
        if (!targets_fit(method, starts, &instruction))
            return situ_fail(error, SITU_INVALID, "the jump at offset %u leads to no instruction", offset);
    }
    for (uint32_t i = 0; i < method->handler_count; i++)
        if (!handler_fits(method, starts, &method->handlers[i]))
            return situ_fail(error, SITU_INVALID, "exception handler %u has a bad range or target", i);
    if (method->parameter_words > method->max_locals)
        return situ_fail(error, SITU_INVALID, "the parameters do not fit the locals");
    return SITU_OK;
}

situ_status java_check_code(const java_method *method, situ_error *error)
{
    bool *starts = calloc(method->code_bytes + 1, sizeof *starts);
    if (!starts)
        return situ_fail_memory(error);
    situ_status status = check_code(method, starts, error);
    free(starts);
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "method %s", method->name);
}

uint32_t java_successor_count(const java_instruction *instruction)
{
    return instruction->case_count + java_has_target(instruction->opcode) +
           java_falls_through(instruction->opcode);
}

uint32_t java_successor(const java_method *method, const java_instruction *instruction, uint32_t index)
{
    if (index < instruction->case_count) {
        int32_t key;
        uint32_t target;
        java_switch_case(method, instruction, index, &key, &target);
        return target;
    }
    if (index == instruction->case_count && java_has_target(instruction->opcode))
        return instruction->target;
    return instruction->next;
}
