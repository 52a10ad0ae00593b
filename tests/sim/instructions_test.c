/* What single instructions, and the idioms made of them, compute. The expected values are plain C. */
#include <string.h>

#include "dpu/isa/forms.h"
#include "tests/sim/rig.h"

enum { SAMPLES = 300, RESULT = 16, PROLOGUE = 2 };

/* A body finds a in d0 and b in d2, and so their low halves in r1 and r3. It leaves its result in d4. */
static void load_body(rig *test, const dpu_instruction *body, size_t count)
{
    dpu_instruction code[64] = {LOAD(LD, 0, DPU_ZERO, 0), LOAD(LD, 2, DPU_ZERO, 8)};
    memcpy(&code[PROLOGUE], body, count * sizeof *body);
    code[PROLOGUE + count] = (dpu_instruction)STORE(SD, DPU_ZERO, RESULT, 4);
    code[PROLOGUE + count + 1] = (dpu_instruction)STOP;
    rig_load(test, code, PROLOGUE + count + 2);
}

static uint64_t evaluate(rig *test, uint64_t a, uint64_t b)
{
    rig_write(test, DPU_WRAM, 0, (uint64_t[]){a, b}, 2 * sizeof a);
    assert_ok(rig_launch(test), test->error);
    return (uint64_t)rig_word(test, DPU_WRAM, RESULT + 4) << 32 | rig_word(test, DPU_WRAM, RESULT);
}

static uint32_t random_word(uint64_t *seed)
{
    static const uint32_t edges[] = {0, 1, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff, 0xff80};
    uint64_t bits = random_next(seed);
    return bits & 1 ? edges[(bits >> 1) % COUNT_OF(edges)] : (uint32_t)(bits >> 32);
}

/* The expression sees the operands whole, as x and y, and their low halves as a and b. */
#define CHECK(type, expression, ...)                                                    \
    do {                                                                                \
        const dpu_instruction body[] = {__VA_ARGS__};                                   \
        load_body(*state, body, COUNT_OF(body));                                        \
        uint64_t seed = 1;                                                              \
        for (int sample = 0; sample < SAMPLES; sample++) {                              \
            uint32_t a = random_word(&seed);                                            \
            uint32_t b = random_word(&seed);                                            \
            uint64_t x = (uint64_t)random_word(&seed) << 32 | a;                        \
            uint64_t y = (sample % 4 ? (uint64_t)random_word(&seed) << 32 : x - a) | b; \
            assert_int_equal((type)evaluate(*state, x, y), (type)(expression));         \
        }                                                                               \
    } while (0)
#define BINARY(name, expression) CHECK(uint32_t, expression, RR(name, 5, 1, 3))
#define JUMPS(name, condition, expression) \
    CHECK(uint32_t, expression, MOVE(5, 1), RR(name, DPU_ZERO, 1, 3, IF(condition, 5)), MOVE(5, 0))
#define COMPARES(condition, expression) \
    JUMPS(SUB, condition, expression);  \
    CHECK(uint32_t, expression, RR(SUB, 5, 1, 3, SET(condition)))
#define COMPARES_PAIRS(condition, expression) \
    CHECK(uint32_t, expression, RR(SUB, DPU_ZERO, 1, 3), RR(SUBC, 5, 0, 2, SET(condition)))

static void arithmetic_and_logic(void **state)
{
    BINARY(ADD, a + b);
    BINARY(SUB, a - b);
    BINARY(RSUB, b - a);
    BINARY(AND, a & b);
    BINARY(OR, a | b);
    BINARY(XOR, a ^ b);
    BINARY(NAND, ~(a & b));
    BINARY(NOR, ~(a | b));
    BINARY(NXOR, ~(a ^ b));
    BINARY(ANDN, ~a & b);
    BINARY(ORN, ~a | b);
    CHECK(uint32_t, 7 - a, {DPU_SUB, .rc = 5, .ra = 1, .source = DPU_SOURCE_IMMEDIATE_FIRST, .immediate = 7});
    CHECK(uint64_t, (int32_t)(a + b), RR(ADD, 4, 1, 3, .extension = DPU_SIGNED));
    CHECK(uint64_t, a ^ b, RR(XOR, 4, 1, 3, .extension = DPU_UNSIGNED));
    CHECK(uint64_t, x + y, RR(ADD, 5, 1, 3), MOVE(9, 0), LOAD(LW, 9, DPU_ZERO, 0), RR(ADDC, 4, 0, 2));
    CHECK(uint64_t, x - y, RR(SUB, 5, 1, 3), RR(SUBC, 4, 0, 2));
    CHECK(uint64_t, y - x, RR(RSUB, 5, 1, 3), RR(RSUBC, 4, 0, 2));
    CHECK(uint64_t, y, RR(MOVD, 4, 0, 2));
    CHECK(uint64_t, y << 32 | y >> 32, RR(SWAPD, 4, 0, 2));
}

static void shifts_and_counts(void **state)
{
    BINARY(LSL, a << b % 32);
    BINARY(LSR, a >> b % 32);
    BINARY(ASR, (int32_t)a >> b % 32);
    BINARY(ROL, a << b % 32 | a >> -b % 32);
    BINARY(ROR, a >> b % 32 | a << -b % 32);
    BINARY(LSLX, b % 32 ? a >> (32 - b % 32) : 0);
    BINARY(LSRX, b % 32 ? a << (32 - b % 32) : 0);
    BINARY(LSL1, a << b % 32 | ((1U << b % 32) - 1));
    BINARY(LSR1, a >> b % 32 | ~(UINT32_MAX >> b % 32));
    BINARY(LSL1X, b % 32 ? a >> (32 - b % 32) | UINT32_MAX << b % 32 : UINT32_MAX);
    BINARY(LSR1X, b % 32 ? a << (32 - b % 32) | UINT32_MAX >> b % 32 : UINT32_MAX);
    CHECK(uint32_t, b + (a << 3), RR(LSL_ADD, 5, 1, 3, .immediate = 3));
    CHECK(uint32_t, b - (a << 3), RR(LSL_SUB, 5, 1, 3, .immediate = 3));
    CHECK(uint32_t, b + (a >> 3), RR(LSR_ADD, 5, 1, 3, .immediate = 3));
    CHECK(uint32_t, b + (a << 3 | a >> 29), RR(ROL_ADD, 5, 1, 3, .immediate = 3));
    BINARY(CLZ, a ? __builtin_clz(a) : 32);
    BINARY(CLO, ~a ? __builtin_clz(~a) : 32);
    BINARY(CAO, __builtin_popcount(a));
    BINARY(EXTUB, a & 0xff);
    BINARY(EXTSB, (int8_t)a);
    BINARY(EXTUH, a & 0xffff);
    BINARY(EXTSH, (int16_t)a);
    BINARY(CMPB4, !((a ^ b) & 0xff) | !((a ^ b) & 0xff00) << 8 | !((a ^ b) & 0xff0000) << 16 |
                      !((a ^ b) >> 24) << 24);
}

static void byte_products(void **state)
{
    BINARY(MUL_UL_UL, (uint8_t)a * (uint8_t)b);
    BINARY(MUL_UL_UH, (uint8_t)a * (uint8_t)(b >> 8));
    BINARY(MUL_UH_UL, (uint8_t)(a >> 8) * (uint8_t)b);
    BINARY(MUL_UH_UH, (uint8_t)(a >> 8) * (uint8_t)(b >> 8));
    BINARY(MUL_SL_UL, (int8_t)a * (uint8_t)b);
    BINARY(MUL_SL_UH, (int8_t)a * (uint8_t)(b >> 8));
    BINARY(MUL_SH_UL, (int8_t)(a >> 8) * (uint8_t)b);
    BINARY(MUL_SH_UH, (int8_t)(a >> 8) * (uint8_t)(b >> 8));
    BINARY(MUL_SL_SL, (int8_t)a * (int8_t)b);
    BINARY(MUL_SL_SH, (int8_t)a * (int8_t)(b >> 8));
    BINARY(MUL_SH_SL, (int8_t)(a >> 8) * (int8_t)b);
    BINARY(MUL_SH_SH, (int8_t)(a >> 8) * (int8_t)(b >> 8));
}

static void comparisons(void **state)
{
    COMPARES(Z, a == b);
    COMPARES(NZ, a != b);
    COMPARES(LTU, a < b);
    COMPARES(GEU, a >= b);
    COMPARES(LEU, a <= b);
    COMPARES(GTU, a > b);
    COMPARES(LTS, (int32_t)a < (int32_t)b);
    COMPARES(GES, (int32_t)a >= (int32_t)b);
    COMPARES(LES, (int32_t)a <= (int32_t)b);
    COMPARES(GTS, (int32_t)a > (int32_t)b);
    COMPARES(OV, (int64_t)(int32_t)a - (int32_t)b != (int32_t)(a - b));
    COMPARES_PAIRS(XZ, x == y);
    COMPARES_PAIRS(XNZ, x != y);
    COMPARES_PAIRS(LTU, x < y);
    COMPARES_PAIRS(XLEU, x <= y);
    COMPARES_PAIRS(XGTU, x > y);
    COMPARES_PAIRS(GES, (int64_t)x >= (int64_t)y);
    COMPARES_PAIRS(XLES, (int64_t)x <= (int64_t)y);
    COMPARES_PAIRS(XGTS, (int64_t)x > (int64_t)y);
}

static void other_conditions(void **state)
{
    JUMPS(ADD, C, a + b < a);
    JUMPS(ADD, NC, a + b >= a);
    JUMPS(ADD, NOV, (int64_t)(int32_t)a + (int32_t)b == (int32_t)(a + b));
    JUMPS(ADD, NC5, a % 32 + b % 32 < 32);
    JUMPS(ADD, NC8, a % 256 + b % 256 < 256);
    JUMPS(ADD, NC14, a % 16384 + b % 16384 < 16384);
    JUMPS(AND, Z, !(a & b));
    JUMPS(XOR, MI, (a ^ b) >> 31);
    JUMPS(XOR, PL, !((a ^ b) >> 31));
    JUMPS(OR, SZ, a == 0);
    JUMPS(OR, SNZ, a != 0);
    JUMPS(OR, SMI, a >> 31);
    JUMPS(OR, SPL, !(a >> 31));
    JUMPS(LSR, O, a >> b % 32 & 1);
    JUMPS(LSR, E, !(a >> b % 32 & 1));
    JUMPS(LSR, SO, a & 1);
    JUMPS(LSR, SE, !(a & 1));
    JUMPS(LSL, SH32, b >> 5 & 1);
    JUMPS(LSL, NSH32, !(b >> 5 & 1));
    JUMPS(CLZ, MAX, a == 0);
    JUMPS(CLZ, NMAX, a != 0);
}

static void steps_multiply_and_divide(void **state)
{
    dpu_instruction multiply[34] = {RI(OR, 4, 3, 0), MOVE(5, 0)};
    dpu_instruction divide[18] = {MOVE(4, 0), RI(OR, 5, 1, 0)};
    for (int step = 0; step < 32; step++)
        multiply[2 + step] = (dpu_instruction)RR(MUL_STEP, 4, 1, 4, .immediate = step, IF(Z, PROLOGUE + 34));
    for (int step = 0; step < 16; step++)
        divide[2 + step] = (dpu_instruction)RR(DIV_STEP, 4, 3, 4, .immediate = 15 - step);
    uint64_t seed = 2;
    for (int sample = 0; sample < SAMPLES; sample++) {
        uint32_t a = random_word(&seed);
        uint32_t b = random_word(&seed);
        load_body(*state, multiply, COUNT_OF(multiply));
        assert_int_equal(evaluate(*state, a, b), (uint32_t)(a * b));
        a %= 65536;
        b = (b % 1000) + 1;
        load_body(*state, divide, COUNT_OF(divide));
        assert_int_equal(evaluate(*state, a, b), (uint64_t)(a / b) << 32 | a % b);
    }
}

static void loads_and_stores(void **state)
{
    CHECK(uint32_t, (uint8_t)(a >> 8), LOAD(LBU, 5, DPU_ONE, 0));
    CHECK(uint32_t, (int8_t)a, LOAD(LBS, 5, DPU_ONE, -1));
    CHECK(uint32_t, a >> 16, LOAD(LHU, 5, DPU_ZERO, 2));
    CHECK(uint64_t, (int16_t)a, LOAD(LHS, 4, DPU_ZERO, 0, .extension = DPU_SIGNED));
    CHECK(uint64_t, b, LOAD(LW, 4, DPU_ZERO, 8, .extension = DPU_UNSIGNED));
    CHECK(uint32_t, (int16_t)__builtin_bswap16(a), LOAD(LHS, 5, DPU_ZERO, 0, .big_endian = true));
    CHECK(uint64_t, __builtin_bswap64(y), LOAD(LD, 4, DPU_ZERO, 8, .big_endian = true));
    CHECK(uint32_t, (a & ~0xff00U) | (b & 0xff) << 8, STORE(SB, DPU_ZERO, 1, 3), LOAD(LW, 5, DPU_ZERO, 0));
    CHECK(uint32_t, (a & 0xffff) | b << 16, STORE(SH, DPU_ZERO, 2, 3), LOAD(LW, 5, DPU_ZERO, 0));
    CHECK(uint32_t, __builtin_bswap32(b), STORE(SW, DPU_ZERO, 0, 3, .big_endian = true),
          LOAD(LW, 5, DPU_ZERO, 0));
    CHECK(uint64_t, -300, STORE(SD, DPU_ZERO, 0, 0, .source = DPU_SOURCE_IMMEDIATE, .immediate = -300),
          LOAD(LD, 4, DPU_ZERO, 0));
}

/* Operands under which any form is harmless: registers hold 0, and a jump goes to the next instruction. */
static uint64_t harmless_word(const dpu_family *family, const dpu_layout *layout)
{
    dpu_form form = {family, layout, {0}};
    uint64_t word = 0;
    for (size_t i = 0; layout->operands[i]; i++) {
        const dpu_operand *operand = layout->operands[i];
        bool is_call_target =
            family->opcode == DPU_CALL && operand->role != DPU_ROLE_RC && !layout->operands[i + 1];
        form.values[i] = operand->role == DPU_ROLE_TARGET || is_call_target ? 3 : 0;
        while (operand->conditions && !operand->conditions->codes[form.values[i]].defined)
            form.values[i]++;
        if (operand->kind == DPU_KIND_ZERO ||
            (operand->kind == DPU_KIND_ANY_REGISTER && family->opcode == DPU_AND))
            form.values[i] = DPU_ZERO;
    }
    assert_true(dpu_form_pack(&form, &word));
    return word;
}

static void every_form_runs_or_faults_by_name(void **state)
{
    rig *test = *state;
    const dpu_instruction code[] = {MOVE(0, 0, .extension = DPU_UNSIGNED), MOVE(3, 3), NOP, STOP};
    size_t unknown = 0;
    for (const dpu_family *family = dpu_families; family < dpu_families + dpu_family_count; family++) {
        for (size_t i = 0; i < family->layout_count && family->opcode != DPU_FAULT; i++) {
            uint64_t word = harmless_word(family, &family->layouts[i]);
            rig_load(test, code, COUNT_OF(code));
            rig_write(test, DPU_IRAM, 2 * sizeof word, &word, sizeof word);
            if (rig_launch(test) == SITU_OK)
                continue;
            const char *cause = strstr(test->error.message, "the meaning of this form of ");
            assert_non_null(cause);
            assert_non_null(strstr(cause, dpu_opcode_name(family->opcode)));
            unknown++;
        }
    }
    assert_int_equal(unknown, 24 + 12 + 12 + 18); /* hash, sats, cls and the bounds-checked forms */
}

static int open_rig(void **state)
{
    *state = test_malloc(sizeof(rig));
    rig_open(*state, (sim_options){.cycle_limit = 10000});
    return 0;
}

static int close_rig(void **state)
{
    rig_close(*state);
    test_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_and_logic), cmocka_unit_test(shifts_and_counts),
        cmocka_unit_test(byte_products),        cmocka_unit_test(comparisons),
        cmocka_unit_test(other_conditions),     cmocka_unit_test(steps_multiply_and_divide),
        cmocka_unit_test(loads_and_stores),     cmocka_unit_test(every_form_runs_or_faults_by_name),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
