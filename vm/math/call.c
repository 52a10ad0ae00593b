#include "vm/math/doubles.h"

static double double_at(const uint32_t *words)
{
    return from_bits((uint64_t)words[1] << 32 | words[0]);
}

#define OPERANDS_1 double_at(words)
#define OPERANDS_2 OPERANDS_1, double_at(words + 2)
#define OPERANDS_3 OPERANDS_2, double_at(words + 4)
#define AS_CASE(name, operands, cycles, instructions) \
    case VM_MATH_##name:                              \
        return bits_of(vm_math_##name(OPERANDS_##operands));

uint64_t vm_math_call(vm_math_function function, const uint32_t *words)
{
    switch (function) {
        VM_MATH_FUNCTIONS(AS_CASE)
    }
    return 0;
}
