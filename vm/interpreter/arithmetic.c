/* The operations on numbers that the interpreter's loop leaves out, with Java's rules where C has none. */
#include "vm/interpreter/operations.h"

static float float_of(uint32_t bits)
{
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

static double double_of(uint64_t bits)
{
    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t float_bits(float value)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t double_bits(double value)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A divisor of -1 is taken apart, because the least number divided by it overflows. */
static uint32_t divide_ints(bool quotient, int32_t left, int32_t right)
{
    if (!right)
        vm_raise_division();
    if (right == -1)
        return quotient ? -(uint32_t)left : 0;
    return (uint32_t)(quotient ? left / right : left % right);
}

static uint64_t divide_longs(bool quotient, int64_t left, int64_t right)
{
    if (!right)
        vm_raise_division();
    if (right == -1)
        return quotient ? -(uint64_t)left : 0;
    return (uint64_t)(quotient ? left / right : left % right);
}

static uint32_t *compute_ints(vm_operation operation, uint32_t *top)
{
    uint32_t right = *--top;
    switch (operation) {
    case VM_OP_INEG:
        return vm_push(top, 1, -right);
    case VM_OP_I2B:
        return vm_push(top, 1, (uint32_t)(int8_t)right);
    case VM_OP_I2C:
        return vm_push(top, 1, (uint16_t)right);
    case VM_OP_I2S:
        return vm_push(top, 1, (uint32_t)(int16_t)right);
    case VM_OP_IMUL:
        top[-1] *= right;
        return top;
    default:
        top[-1] = divide_ints(operation == VM_OP_IDIV, (int32_t)top[-1], (int32_t)right);
        return top;
    }
}

static uint32_t *compute_longs(vm_operation operation, uint32_t *operands)
{
    uint64_t left = vm_pair_at(operands);
    uint64_t right = vm_pair_at(operands + 2);
    switch (operation) {
    case VM_OP_LADD:
        return vm_push(operands, 2, left + right);
    case VM_OP_LSUB:
        return vm_push(operands, 2, left - right);
    case VM_OP_LMUL:
        return vm_push(operands, 2, left * right);
    case VM_OP_LAND:
        return vm_push(operands, 2, left & right);
    case VM_OP_LOR:
        return vm_push(operands, 2, left | right);
    case VM_OP_LXOR:
        return vm_push(operands, 2, left ^ right);
    case VM_OP_LCMP:
        return vm_push(operands, 1, (int64_t)left < (int64_t)right ? UINT32_MAX : left != right);
    default:
        return vm_push(operands, 2, divide_longs(operation == VM_OP_LDIV, (int64_t)left, (int64_t)right));
    }
}

static uint32_t *shift_long(vm_operation operation, uint32_t *operands)
{
    uint64_t value = vm_pair_at(operands);
    uint32_t distance = operands[2] % 64;
    if (operation == VM_OP_LSHL)
        return vm_push(operands, 2, value << distance);
    if (operation == VM_OP_LSHR)
        return vm_push(operands, 2, (uint64_t)((int64_t)value >> distance));
    return vm_push(operands, 2, value >> distance);
}

static uint32_t compute_floats(vm_operation operation, float left, float right)
{
    switch (operation) {
    case VM_OP_FADD:
        return float_bits(left + right);
    case VM_OP_FSUB:
        return float_bits(left - right);
    case VM_OP_FMUL:
        return float_bits(left * right);
    case VM_OP_FDIV:
        return float_bits(left / right);
    case VM_OP_FREM:
        return float_bits(__builtin_fmodf(left, right));
    case VM_OP_FCMPL:
        return left > right ? 1 : left == right ? 0 : UINT32_MAX;
    default:
        return left < right ? UINT32_MAX : left != right;
    }
}

static uint32_t *compute_doubles(vm_operation operation, uint32_t *operands)
{
    double left = double_of(vm_pair_at(operands));
    double right = double_of(vm_pair_at(operands + 2));
    switch (operation) {
    case VM_OP_DADD:
        return vm_push(operands, 2, double_bits(left + right));
    case VM_OP_DSUB:
        return vm_push(operands, 2, double_bits(left - right));
    case VM_OP_DMUL:
        return vm_push(operands, 2, double_bits(left * right));
    case VM_OP_DDIV:
        return vm_push(operands, 2, double_bits(left / right));
    case VM_OP_DREM:
        return vm_push(operands, 2, double_bits(__builtin_fmod(left, right)));
    case VM_OP_DCMPL:
        return vm_push(operands, 1, left > right ? 1 : left == right ? 0 : UINT32_MAX);
    default:
        return vm_push(operands, 1, left < right ? UINT32_MAX : left != right);
    }
}

/*
 * Java's conversion: NaN gives 0, and what lies outside the range from -most - 1 to most gives the nearer
 * end.
 */
__attribute__((noinline)) static uint64_t to_integer(double value, int64_t most)
{
    double bound = -(double)(-most - 1);
    if (__builtin_fabs(value) < bound)
        return (uint64_t)(int64_t)value;
    return (uint64_t)(value > 0 ? most : value < 0 ? -most - 1 : 0);
}

static uint32_t *convert_word(vm_operation operation, uint32_t *operand)
{
    int32_t integer = (int32_t)*operand;
    float real = float_of(*operand);
    switch (operation) {
    case VM_OP_I2L:
        return vm_push(operand, 2, (uint64_t)(int64_t)integer);
    case VM_OP_I2F:
        return vm_push(operand, 1, float_bits((float)integer));
    case VM_OP_I2D:
        return vm_push(operand, 2, double_bits(integer));
    case VM_OP_F2I:
        return vm_push(operand, 1, to_integer(real, INT32_MAX));
    case VM_OP_F2L:
        return vm_push(operand, 2, to_integer(real, INT64_MAX));
    case VM_OP_F2D:
        return vm_push(operand, 2, double_bits(real));
    default:
        return vm_push(operand, 1, *operand ^ 1U << 31);
    }
}

static uint32_t *convert_pair(vm_operation operation, uint32_t *operand)
{
    uint64_t bits = vm_pair_at(operand);
    switch (operation) {
    case VM_OP_LNEG:
        return vm_push(operand, 2, -bits);
    case VM_OP_L2I:
        return operand + 1;
    case VM_OP_L2F:
        return vm_push(operand, 1, float_bits((float)(int64_t)bits));
    case VM_OP_L2D:
        return vm_push(operand, 2, double_bits((double)(int64_t)bits));
    case VM_OP_D2I:
        return vm_push(operand, 1, to_integer(double_of(bits), INT32_MAX));
    case VM_OP_D2L:
        return vm_push(operand, 2, to_integer(double_of(bits), INT64_MAX));
    case VM_OP_D2F:
        return vm_push(operand, 1, float_bits((float)double_of(bits)));
    default:
        return vm_push(operand, 2, bits ^ UINT64_C(1) << 63);
    }
}

#define AS_CASE(name) case VM_OP_##name:

uint32_t *vm_compute(vm_operation operation, uint32_t *top)
{
    /* clang-format off */
    switch (operation) {
    VM_INT_ARITHMETIC(AS_CASE)
        return compute_ints(operation, top);
    VM_LONG_ARITHMETIC(AS_CASE)
        return compute_longs(operation, top - 4);
    VM_LONG_SHIFTS(AS_CASE)
        return shift_long(operation, top - 3);
    VM_FLOAT_ARITHMETIC(AS_CASE)
        return vm_push(top - 2, 1, compute_floats(operation, float_of(top[-2]), float_of(top[-1])));
    VM_DOUBLE_ARITHMETIC(AS_CASE)
        return compute_doubles(operation, top - 4);
    VM_WORD_CONVERSIONS(AS_CASE)
        return convert_word(operation, top - 1);
    default:
        return convert_pair(operation, top - 2);
    }
    /* clang-format on */
}
