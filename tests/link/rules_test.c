/* Random RV32 code, dense with what the rules look for, against a model of RV32. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/link/rig.h"
#include "vm/dpu/layout.h"

enum { PROGRAMS = 1500, INPUTS = 6, IDIOMS = 14, MAX_LINES = 128, REGISTERS = 9, ZERO = 8, CELLS = 4 };

static const char *const names[REGISTERS] = {"a0", "a1", "a2", "a3", "a4", "a5", "t0", "t1", "zero"};

/* The mnemonic; the operands (d, a, b: registers; i: immediate; n: count; m: memory; l: label); the value. */
/* clang-format off */
#define OPERATIONS(X) \
    X(add, "dab", a + b) X(sub, "dab", a - b) X(and, "dab", a & b) X(or, "dab", a | b) X(xor, "dab", a ^ b) \
    X(andn, "dab", a & ~b) X(orn, "dab", a | ~b) X(xnor, "dab", ~(a ^ b)) X(sll, "dab", a << b % 32) \
    X(srl, "dab", a >> b % 32) X(sra, "dab", (int32_t)a >> b % 32) X(sltu, "dab", a < b) \
    X(slt, "dab", (int32_t)a < (int32_t)b) X(sh2add, "dab", (a << 2) + b) X(minu, "dab", a < b ? a : b) \
    X(max, "dab", (int32_t)a > (int32_t)b ? a : b) X(addi, "dai", a + i) X(andi, "dai", a & i) \
    X(xori, "dai", a ^ i) X(sltiu, "dai", a < i) X(slti, "dai", (int32_t)a < (int32_t)i) \
    X(slli, "dan", a << i % 32) X(srli, "dan", a >> i % 32) X(srai, "dan", (int32_t)a >> i % 32) \
    X(mv, "da", a) X(neg, "da", -a) X(seqz, "da", !a) X(snez, "da", !!a) X(li, "di", i) \
    X(ctz, "da", a ? __builtin_ctz(a) : 32) X(rev8, "da", __builtin_bswap32(a)) X(lui, "dn", i % 32 << 12) \
    X(lw, "dm", cells[i % CELLS]) X(sw, "am", cells[i % CELLS] = a) X(beq, "abl", a == b) X(bne, "abl", a != b) \
    X(bltu, "abl", a < b) X(bge, "abl", (int32_t)a >= (int32_t)b) X(beqz, "al", !a) X(bnez, "al", !!a) \
    X(bltz, "al", (int32_t)a < 0) X(bgez, "al", (int32_t)a >= 0) X(j, "l", 1)
/* clang-format on */

#define AS_ENUM(name, operands, value) OP_##name,
#define AS_ROW(name, operands, value) {#name, operands},
#define AS_CASE(name, operands, value) \
    case OP_##name:                    \
        return (uint32_t)(value);

typedef enum { OPERATIONS(AS_ENUM) OP_COUNT } operation;

static const struct {
    const char *mnemonic;
    const char *operands;
} operations[] = {OPERATIONS(AS_ROW)};

typedef struct {
    operation operation;
    unsigned d, a, b;
    uint32_t i; /* for a jump: how many lines it skips, modulo 4 */
} line;

typedef struct {
    line lines[MAX_LINES];
    size_t count;
} program;

static uint32_t evaluate(operation which, uint32_t a, uint32_t b, uint32_t i, uint32_t *cells)
{
    switch (which) {
        OPERATIONS(AS_CASE)
    default:
        abort();
    }
}

static bool jumps(const line *each)
{
    return strchr(operations[each->operation].operands, 'l');
}

static size_t target_of(const program *code, size_t at)
{
    size_t target = at + 1 + code->lines[at].i % 4;
    return target < code->count ? target : code->count;
}

static uint64_t model(const program *code, uint64_t first, uint64_t second)
{
    uint32_t registers[REGISTERS] = {first, first >> 32, second, second >> 32};
    uint32_t cells[CELLS] = {0};
    for (size_t at = 0; at < code->count;) {
        const line *each = &code->lines[at];
        uint32_t value = evaluate(each->operation, registers[each->a], registers[each->b], each->i, cells);
        if (operations[each->operation].operands[0] == 'd')
            registers[each->d] = value;
        at = jumps(each) && value ? target_of(code, at) : at + 1;
    }
    return (uint64_t)registers[1] << 32 | registers[0];
}

static void add(program *code, operation which, unsigned d, unsigned a, unsigned b, uint32_t i)
{
    code->lines[code->count++] = (line){which, d, a, b, i};
}

static void add_stray(program *code, uint64_t *seed)
{
    uint64_t bits = random_next(seed);
    if (bits & 1)
        add(code, bits & 2 ? OP_add : OP_mv, (bits >> 8) % ZERO, (bits >> 16) % ZERO, (bits >> 24) % ZERO, 0);
}

/* Registers are drawn freely, so an idiom is often just off the real thing. */
static void add_idiom(program *code, uint64_t *seed)
{
    static const int32_t immediates[] = {0, 1, 1, -1, 2, 8, 31, 127, 128, -129, 1024, 2047, -2048};
    unsigned r[6];
    for (size_t k = 0; k < 6; k++)
        r[k] = random_next(seed) % ZERO;
    uint32_t i = (uint32_t)immediates[random_next(seed) % (sizeof immediates / sizeof *immediates)];
    operation any = random_next(seed) % OP_COUNT;
    switch (random_next(seed) % 12) {
    case 0:
        add(code, OP_add, r[1], r[1], r[3], 0);
        add(code, OP_add, r[4], r[0], r[2], 0);
        add(code, OP_sltu, r[5], r[4], r[0], 0);
        add_stray(code, seed);
        add(code, OP_add, r[1], r[1], r[5], 0);
        break;
    case 1:
        add(code, OP_sltu, r[4], r[0], r[2], 0);
        add_stray(code, seed);
        add(code, OP_sub, r[1], r[1], r[3], 0);
        add(code, OP_sub, r[1], r[1], r[4], 0);
        add(code, OP_sub, r[5], r[0], r[2], 0);
        break;
    case 2:
        add(code, OP_addi, r[0], r[0], 0, i);
        add(code, OP_seqz, r[2], r[0], 0, 0);
        add(code, OP_add, r[1], r[1], r[2], 0);
        break;
    case 3:
        add(code, OP_slli, r[0], r[1], 0, i);
        add(code, OP_srli, r[2], r[3], 0, 32 - i + r[5] % 2);
        add(code, OP_or, r[4], r[0], r[2], 0);
        break;
    case 4:
        add(code, OP_li, r[0], 0, 0, i << r[5] * 3);
        add(code, any, r[1], r[2] % 2 ? r[0] : r[3], r[2] % 2 ? r[3] : r[0], i);
        break;
    case 5:
        add(code, any, r[0], r[1], r[2], i);
        add(code, random_next(seed) % OP_COUNT, r[3], r[0], r[4], r[5] % 3);
        break;
    case 6:
        add(code, r[2] % 2 ? OP_mv : r[3] % 2 ? OP_lw : OP_sw, r[0], r[1], 0, r[4]);
        add(code, code->lines[code->count - 1].operation, r[0] ^ 1, r[1] ^ 1, 0, r[4] ^ 1);
        break;
    default:
        add(code, any, r[0], random_next(seed) % REGISTERS, random_next(seed) % REGISTERS, i);
    }
}

static void print_line(FILE *stream, const program *code, size_t at)
{
    const line *each = &code->lines[at];
    fprintf(stream, ".L%zu: %s", at, operations[each->operation].mnemonic);
    const char *separator = " ";
    for (const char *kind = operations[each->operation].operands; *kind; kind++, separator = ", ") {
        fputs(separator, stream);
        if (*kind == 'i' || *kind == 'n')
            fprintf(stream, "%d", (int32_t)(*kind == 'n' ? each->i % 32 : each->i));
        else if (*kind == 'm')
            fprintf(stream, "%u(tp)", each->i % CELLS * 4);
        else if (*kind == 'l')
            fprintf(stream, ".L%zu", target_of(code, at));
        else
            fputs(names[*kind == 'd' ? each->d : *kind == 'a' ? each->a : each->b], stream);
    }
    fputc('\n', stream);
}

static char *text_of(const program *code)
{
    char *text;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    fputs(".globl f\n.type f,@function\nf: li a4, 0; li a5, 0; li t0, 0; li t1, 0\n", stream);
    for (int cell = 0; cell < CELLS; cell++)
        fprintf(stream, "sw zero, %d(tp)\n", cell * 4);
    for (size_t at = 0; at < code->count; at++)
        print_line(stream, code, at);
    fprintf(stream, ".L%zu: ret\n", code->count);
    fclose(stream);
    return text;
}

static void random_code_keeps_its_meaning(void **state)
{
    (void)state;
    rig dpu;
    rig_open(&dpu, "v1A");
    uint64_t seed = 2;
    for (int round = 0; round < PROGRAMS; round++) {
        program code = {0};
        for (int k = 0; k <= round % IDIOMS; k++)
            add_idiom(&code, &seed);
        for (unsigned kept = 2; kept < ZERO; kept++)
            if (random_next(&seed) % 2)
                add(&code, OP_xor, kept % 2, kept % 2, kept, 0);
        char *text = text_of(&code);
        uint32_t address = rig_address(rig_add(&dpu, text), "f");
        for (int k = 0; k < INPUTS; k++) {
            uint64_t first = rig_random_value(&seed);
            uint64_t second = rig_random_value(&seed);
            if (rig_call(&dpu, address, first, second) != model(&code, first, second))
                fail_msg("f(%#llx, %#llx) of\n%s", (unsigned long long)first, (unsigned long long)second,
                         text);
        }
        free(text);
    }
    rig_close(&dpu);
}

static void idioms_take_few_instructions(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        size_t count;
    } idioms[] = {
        {"lui a2, 74565; addi a2, a2, 1656; xor a0, a0, a2", 1},
        {"add a1, a1, a3; add a2, a0, a2; sltu a0, a2, a0; add a1, a1, a0; mv a0, a2", 2},
        {"sltu a4, a0, a2; sub a1, a1, a3; sub a1, a1, a4; sub a0, a0, a2", 2},
        {"srli a2, a0, 27; slli a1, a1, 5; or a1, a1, a2; slli a0, a0, 5", 3},
        {"1: addi a2, a2, -1; xor a0, a0, a1; bnez a2, 1b", 2},
        {"slt a0, a0, a1; xori a0, a0, 1", 1},
        {"lw a1, 12(tp); lw a0, 8(tp)", 1},
        {"slli a0, a0, 2; lui a2, 1; add a0, a2, a0; lw a0, 4(a0)", 2},
        {"add a1, a1, a5; add a0, a4, a0; sltu a4, a0, a4; addi s0, s0, 8; add a1, a1, a4", 3},
    };
    enum { RETURN_INSTRUCTIONS = 3 };
    rig dpu;
    rig_open(&dpu, "v1A");
    for (size_t i = 0; i < sizeof idioms / sizeof *idioms; i++) {
        char text[256];
        snprintf(text, sizeof text, ".type f,@function\nf: %s\nret\n", idioms[i].body);
        const dpu_program *unit = &rig_add(&dpu, text)->program;
        const vm_overlay *entry = unit->segments[1].bytes;
        if (entry->instruction_count != idioms[i].count + RETURN_INSTRUCTIONS)
            fail_msg("%s takes %d instructions", idioms[i].body,
                     entry->instruction_count - RETURN_INSTRUCTIONS);
    }
    rig_close(&dpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_code_keeps_its_meaning),
        cmocka_unit_test(idioms_take_few_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
