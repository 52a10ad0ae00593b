/*
 * Interval arithmetic over the few instructions that lead to a value. For example, `(x & 255) + 1` is from 1
 * to 256, whatever x is. The range always holds the value: where an instruction is not understood, is too far
 * back or may overflow, it is that of the whole type.
 */
#include "compiler/ir/value_ranges.h"

#include <stdbool.h>

#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 4 };

static ir_range range_within(LLVMValueRef value, int depth);

static unsigned bits_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static int64_t smaller(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

static int64_t larger(int64_t first, int64_t second)
{
    return first > second ? first : second;
}

/* The greatest value that an operand of this range has when it is taken as unsigned. */
static int64_t unsigned_most(ir_range range, LLVMValueRef operand)
{
    return range.least >= 0 ? range.most : (INT64_C(1) << bits_of(operand)) - 1;
}

/* As if the type had no bounds. Gives `whole` where nothing is known. */
static ir_range range_of_binary(LLVMValueRef value, ir_range whole, int depth)
{
    ir_range left = range_within(LLVMGetOperand(value, 0), depth);
    ir_range right = range_within(LLVMGetOperand(value, 1), depth);
    bool counts = right.least == right.most && right.least >= 0 && right.least < IR_INT_BITS;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAdd:
        return (ir_range){left.least + right.least, left.most + right.most};
    case LLVMSub:
        return (ir_range){left.least - right.most, left.most - right.least};
    case LLVMAnd:
        return (ir_range){0, smaller(unsigned_most(left, value), unsigned_most(right, value))};
    case LLVMLShr:
        return counts ? (ir_range){0, unsigned_most(left, value) >> right.least} : whole;
    case LLVMAShr:
        return counts ? (ir_range){left.least >> right.least, left.most >> right.least} : whole;
    case LLVMURem:
        return (ir_range){0, unsigned_most(right, value) - 1};
    case LLVMSRem:
        return right.least > 0 ? (ir_range){left.least < 0 ? 1 - right.most : 0, right.most - 1} : whole;
    default:
        return whole;
    }
}

static ir_range range_of_instruction(LLVMValueRef value, ir_range whole, int depth)
{
    if (LLVMIsABinaryOperator(value))
        return range_of_binary(value, whole, depth);
    if (LLVMIsASExtInst(value))
        return range_within(LLVMGetOperand(value, 0), depth);
    if (LLVMIsAZExtInst(value)) {
        LLVMValueRef source = LLVMGetOperand(value, 0);
        return (ir_range){0, unsigned_most(range_within(source, depth), source)};
    }
    if (!LLVMIsASelectInst(value))
        return whole;
    ir_range one = range_within(LLVMGetOperand(value, 1), depth);
    ir_range other = range_within(LLVMGetOperand(value, 2), depth);
    return (ir_range){smaller(one.least, other.least), larger(one.most, other.most)};
}

static ir_range range_within(LLVMValueRef value, int depth)
{
    if (LLVMIsAConstantInt(value))
        return (ir_range){LLVMConstIntGetSExtValue(value), LLVMConstIntGetSExtValue(value)};
    int64_t half = INT64_C(1) << (bits_of(value) - 1);
    ir_range whole = {-half, half - 1};
    ir_range found = depth ? range_of_instruction(value, whole, depth - 1) : whole;
    return whole.least <= found.least && found.least <= found.most && found.most <= whole.most ? found
                                                                                               : whole;
}

ir_range ir_range_of(LLVMValueRef value)
{
    return range_within(value, MAX_DEPTH);
}
