/* Runs vm/dpu/arithmetic on a simulated DPU, against the host's own arithmetic. */
#include "tests/link/rig.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { NONE, INT, LONG, COUNT, FLOAT, DOUBLE } operand_kind;

/* Values are held as their bits; the conversions follow Java. */
#define FORMAT(type, word)                  \
    static type type##_of(uint64_t bits)    \
    {                                       \
        return (union {                     \
                   word bits;               \
                   type value;              \
               }){(word)bits}               \
            .value;                         \
    }                                       \
    static uint64_t type##_bits(type value) \
    {                                       \
        return (union {                     \
                   type value;              \
                   word bits;               \
               }){value}                    \
            .bits;                          \
    }
FORMAT(float, uint32_t)
FORMAT(double, uint64_t)

static int64_t saturate(double value, int64_t most)
{
    if (isnan(value))
        return 0;
    return fabs(value) < (double)most ? (int64_t)value
                                      : (value > 0 ? most : -most - (value <= -(double)most - 1));
}

/* name, the operands, the result, what the host computes. */
#define FORMAT_ROUTINES(X, mode, suffix, KIND, of, bits)                                     \
    X(__add##mode##3, KIND, KIND, KIND, bits(of(a) + of(b)))                                 \
    X(__sub##mode##3, KIND, KIND, KIND, bits(of(a) - of(b)))                                 \
    X(__mul##mode##3, KIND, KIND, KIND, bits(of(a) * of(b)))                                 \
    X(__div##mode##3, KIND, KIND, KIND, bits(of(a) / of(b)))                                 \
    X(fmod##suffix, KIND, KIND, KIND, bits(fmod(of(a), of(b))))                              \
    X(sqrt##suffix, KIND, NONE, KIND, bits(sqrt(of(a))))                                     \
    X(__eq##mode##2, KIND, KIND, INT, of(a) != of(b))                                        \
    X(__ne##mode##2, KIND, KIND, INT, of(a) != of(b))                                        \
    X(__lt##mode##2, KIND, KIND, INT, -(of(a) < of(b)))                                      \
    X(__le##mode##2, KIND, KIND, INT, !(of(a) <= of(b)))                                     \
    X(__gt##mode##2, KIND, KIND, INT, of(a) > of(b))                                         \
    X(__ge##mode##2, KIND, KIND, INT, -!(of(a) >= of(b)))                                    \
    X(__unord##mode##2, KIND, KIND, INT, isunordered(of(a), of(b)))                          \
    X(__floatsi##mode, INT, NONE, KIND, bits((int32_t)a))                                    \
    X(__floatunsi##mode, INT, NONE, KIND, bits((uint32_t)a))                                 \
    X(__floatdi##mode, LONG, NONE, KIND, bits((int64_t)a))                                   \
    X(__floatundi##mode, LONG, NONE, KIND, bits(a))                                          \
    X(__fix##mode##si, KIND, NONE, INT, saturate(of(a), INT32_MAX))                          \
    X(__fix##mode##di, KIND, NONE, LONG, saturate(of(a), INT64_MAX))                         \
    X(__fixuns##mode##si, KIND, NONE, INT, fabs(of(a)) < 0x1p32 ? (uint32_t)fabs(of(a)) : 0) \
    X(__fixuns##mode##di, KIND, NONE, LONG, fabs(of(a)) < 0x1p64 ? (uint64_t)fabs(of(a)) : 0)

#define ROUTINES(X)                                                                           \
    X(__mulsi3, INT, INT, INT, (a) * (b))                                                     \
    X(__udivsi3, INT, INT, INT, a / b)                                                        \
    X(__umodsi3, INT, INT, INT, a % b)                                                        \
    X(__divsi3, INT, INT, INT, (int64_t)(int32_t)a / (int32_t)b)                              \
    X(__modsi3, INT, INT, INT, (int64_t)(int32_t)a % (int32_t)b)                              \
    X(vm_multiply_wide, INT, INT, LONG, (a) * (b))                                            \
    X(__muldi3, LONG, LONG, LONG, (a) * (b))                                                  \
    X(__udivdi3, LONG, LONG, LONG, a / b)                                                     \
    X(__umoddi3, LONG, LONG, LONG, a % b)                                                     \
    X(__divdi3, LONG, LONG, LONG, b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b)) \
    X(__moddi3, LONG, LONG, LONG, b == UINT64_MAX ? 0 : (int64_t)a % (int64_t)b)              \
    X(__ashldi3, LONG, COUNT, LONG, a << b)                                                   \
    X(__lshrdi3, LONG, COUNT, LONG, a >> b)                                                   \
    X(__ashrdi3, LONG, COUNT, LONG, (int64_t)a >> b)                                          \
    X(__extendsfdf2, FLOAT, NONE, DOUBLE, double_bits(float_of(a)))                           \
    X(__truncdfsf2, DOUBLE, NONE, FLOAT, float_bits(double_of(a)))                            \
    FORMAT_ROUTINES(X, sf, f, FLOAT, float_of, float_bits)                                    \
    FORMAT_ROUTINES(X, df, , DOUBLE, double_of, double_bits)

#define AS_MODEL(name, first, second, result, expression) \
    static uint64_t model_##name(uint64_t a, uint64_t b)  \
    {                                                     \
        (void)b;                                          \
        return (uint64_t)(expression);                    \
    }
ROUTINES(AS_MODEL)

typedef struct {
    const char *name;
    operand_kind first, second, result;
    uint64_t (*model)(uint64_t first, uint64_t second);
} routine;

#define AS_ROUTINE(name, first, second, result, expression) {#name, first, second, result, model_##name},
static const routine routines[] = {ROUTINES(AS_ROUTINE)};

static bool is_wide(operand_kind kind)
{
    return kind == LONG || kind == DOUBLE;
}

/* A function of a unit that calls the routine. */
static uint32_t add_caller(rig *dpu, const char *name)
{
    char symbol[64];
    char text[256];
    snprintf(symbol, sizeof symbol, "calls_%s", name);
    snprintf(text, sizeof text,
             ".text; .globl %s; .type %s, @function; %s: addi sp, sp, -16; sw ra, 12(sp); call %s\n"
             "lw ra, 12(sp); addi sp, sp, 16; ret\n",
             symbol, symbol, symbol, name);
    return rig_address(rig_add(dpu, text), symbol);
}

static uint64_t run(rig *dpu, uint32_t caller, const routine *tested, uint64_t first, uint64_t second)
{
    return is_wide(tested->first) ? rig_call(dpu, caller, first, second)
                                  : rig_call(dpu, caller, second << 32 | first, 0);
}

/* Often a power of two, a neighbour of one, or a short run of bits: these make ties and long carries. */
static uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = random_next(seed);
    uint64_t choice = random_next(seed);
    uint32_t first = (choice >> 8) % 64;
    uint32_t second = (choice >> 16) % 64;
    const uint64_t shapes[] = {bits,
                               bits >> first,
                               -(bits >> first),
                               bits >> first << second,
                               ((uint64_t)1 << first) + second % 3 - 1,
                               rig_random_value(seed)};
    return shapes[choice % (sizeof shapes / sizeof *shapes)];
}

static uint64_t random_number(uint64_t *seed, int fraction_bits, int exponent_bits)
{
    uint64_t top = (1 << exponent_bits) - 1;
    uint64_t choice = random_next(seed);
    uint64_t any = choice >> 16;
    const uint64_t exponents[] = {any % 3, top - any % 3, any & top, top / 2 - 5 + any % 70,
                                  top / 2 - 2 + any % 5};
    uint64_t fraction = choice & 0x700 ? random_bits(seed) & (((uint64_t)1 << fraction_bits) - 1) : 0;
    return ((choice >> 63 << exponent_bits | exponents[choice % 5]) << fraction_bits) | fraction;
}

static uint64_t random_operand(uint64_t *seed, operand_kind kind)
{
    if (kind == FLOAT || kind == DOUBLE)
        return kind == FLOAT ? random_number(seed, 23, 8) : random_number(seed, 52, 11);
    uint64_t bits = random_bits(seed);
    return kind == LONG ? bits : (kind == COUNT ? bits % 64 : (uint32_t)bits);
}

/* Which NaN comes out differs between hosts, and Java does not say. */
static uint64_t canonical(operand_kind kind, uint64_t bits)
{
    if ((kind == FLOAT && isnan(float_of(bits))) || (kind == DOUBLE && isnan(double_of(bits))))
        return UINT64_MAX;
    return is_wide(kind) ? bits : (uint32_t)bits;
}

static void check_routine(rig *dpu, const routine *tested, uint64_t *seed)
{
    uint32_t caller = add_caller(dpu, tested->name);
    bool divides_integers =
        tested->first <= LONG && (strstr(tested->name, "div") || strstr(tested->name, "mod"));
    for (int round = 0; round < 4000; round++) {
        uint64_t first = random_operand(seed, tested->first);
        uint64_t second = random_operand(seed, tested->second);
        if (tested->first == tested->second && round % 8 == 0)
            second =
                first ^ (round / 8 % 4) ^ (uint64_t)(round / 32 % 2) << (is_wide(tested->first) ? 63 : 31);
        if (divides_integers && !second)
            continue;
        uint64_t found = canonical(tested->result, run(dpu, caller, tested, first, second));
        uint64_t wanted = canonical(tested->result, tested->model(first, second));
        if (found != wanted)
            fail_msg("%s(%#" PRIx64 ", %#" PRIx64 ") gave %#" PRIx64 ", not %#" PRIx64, tested->name, first,
                     second, found, wanted);
    }
}

static void every_routine_agrees_with_the_host(void **state)
{
    (void)state;
    rig dpu;
    rig_open(&dpu, "v1A");
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++)
        check_routine(&dpu, &routines[i], &seed);
    rig_close(&dpu);
}

/* Any integer, or a number of either sign between 2^-8 and 2^8. */
static uint64_t ordinary_operand(uint64_t *seed, operand_kind kind)
{
    uint64_t bits = random_next(seed);
    double number = ldexp((double)(int64_t)bits, (int)(bits % 17) - 8 - 63);
    return kind == FLOAT ? float_bits((float)number)
                         : canonical(kind, kind == DOUBLE ? double_bits(number) : bits);
}

static int by_size(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

/* With the return and without the call. Each input runs twice, so that no code needs to be paged in. */
static int median_instructions(rig *dpu, const char *name, uint64_t overhead)
{
    const routine *tested = routines;
    while (strcmp(tested->name, name) != 0)
        tested++;
    uint32_t caller = add_caller(dpu, name);
    enum { SAMPLES = 301 };
    int counts[SAMPLES];
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t first = ordinary_operand(&seed, tested->first);
        uint64_t second = ordinary_operand(&seed, tested->second);
        run(dpu, caller, tested, first, second);
        run(dpu, caller, tested, first, second);
        counts[i] = (int)(dpu->instructions - overhead);
    }
    qsort(counts, SAMPLES, sizeof *counts, by_size);
    return counts[SAMPLES / 2];
}

static void none_takes_longer_than_the_vendors(void **state)
{
    (void)state;
    /* UPMEM's SDK 2023.1.0: measured medians; for the first two, its cost formula at the median input. */
    static const struct {
        const char *name;
        int instructions;
    } vendor[] = {{"__mulsi3", 37},  {"__udivsi3", 8},    {"__divsi3", 17},  {"__modsi3", 17},
                  {"__muldi3", 123}, {"__floatsisf", 23}, {"__fixsfsi", 12}, {"__addsf3", 58},
                  {"__mulsf3", 169}, {"__divsf3", 983},   {"__adddf3", 85},  {"__muldf3", 625},
                  {"__divdf3", 2044}};
    rig dpu;
    rig_open(&dpu, "v1A");
    /* 0 % 1 takes two counts, a comparison and the return. All else in that call is the rig's. */
    uint32_t known = add_caller(&dpu, "__umodsi3");
    rig_call(&dpu, known, (uint64_t)1 << 32, 0);
    rig_call(&dpu, known, (uint64_t)1 << 32, 0);
    uint64_t overhead = dpu.instructions - 4;
    int slower = 0;
    for (size_t i = 0; i < sizeof vendor / sizeof *vendor; i++) {
        int median = median_instructions(&dpu, vendor[i].name, overhead);
        print_message("%-12s %4d instructions; the vendor's %4d\n", vendor[i].name, median,
                      vendor[i].instructions);
        slower += median > vendor[i].instructions;
    }
    rig_close(&dpu);
    assert_int_equal(slower, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_agrees_with_the_host),
        cmocka_unit_test(none_takes_longer_than_the_vendors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
