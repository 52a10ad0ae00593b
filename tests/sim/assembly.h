/* Short ways to write instructions, for the programs of tests and benchmarks. */
#ifndef SITU_TESTS_SIM_ASSEMBLY_H
#define SITU_TESTS_SIM_ASSEMBLY_H

#include "dpu/isa/instruction.h"

/* Each may end with further members, such as IF(NZ, 3). */
/* clang-format off */
#define RR(name, c, a, ...) {.opcode = DPU_##name, .rc = (c), .ra = (a), .rb = __VA_ARGS__}
#define RI(name, c, a, ...) {.opcode = DPU_##name, .rc = (c), .ra = (a), .source = DPU_SOURCE_IMMEDIATE, .immediate = __VA_ARGS__}
#define MOVE(c, ...) RI(OR, c, DPU_ZERO, __VA_ARGS__)
#define JUMP(to) RI(CALL, DPU_ZERO, DPU_ZERO, to)
#define LOAD(name, c, a, ...) {.opcode = DPU_##name, .rc = (c), .ra = (a), .offset = __VA_ARGS__}
#define STORE(name, a, at, ...) {.opcode = DPU_##name, .ra = (a), .offset = (at), .rb = __VA_ARGS__}
#define DMA(name, a, b, bytes) {.opcode = DPU_##name, .ra = (a), .rb = (b), .immediate = (bytes) / 8 - 1}
#define BIT(name, a, ...) {.opcode = DPU_##name, .ra = (a), .immediate = __VA_ARGS__}
#define STOP {.opcode = DPU_STOP}
#define NOP {.opcode = DPU_NOP}
/* clang-format on */
#define IF(name, to) .condition = DPU_IF_##name, .target = (to)
#define SET(name) .condition = DPU_IF_##name, .sets = true

/* Instructions 0 and 1 of a program for several tasklets: each boots the next. */
#define BOOT_TASKLETS(count) RI(SUB, DPU_ZERO, DPU_ID, (count) - 1, IF(Z, 2)), BIT(BOOT, DPU_ID, 1)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* False if an instruction has no encoding. */
static inline bool assemble(const dpu_instruction *code, size_t count, uint64_t *words)
{
    for (size_t i = 0; i < count; i++)
        if (!dpu_encode(&code[i], &words[i]))
            return false;
    return true;
}

#endif
