/*
 * A DPU multiplies only bytes and cannot divide, but it shifts and adds in one instruction. So each product,
 * and each division by a constant, becomes whichever of these suits what value_ranges.h knows of its
 * operands:
 *
 *     x * 7        (x << 3) - x: the constant as the fewest powers of two, added or subtracted
 *     a * b        one product for each pair of bytes that the operands can have, if there are at most four;
 *                  else the code generator's general product
 *     x / 10       a product with the reciprocal, by shifts and additions; fewer if x is known to be small
 *     x % 10       x - x / 10 * 10
 *     x % 10 == 0  a product with an inverse, and one comparison
 *
 * Each replacement gives exactly the bits of the instruction that it replaces, overflow included. Of longs,
 * only products with constants of a few terms are replaced. What is left goes to LLVM or to the routines in
 * vm/dpu/arithmetic.
 */
#include "compiler/ir/dpu_arithmetic.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/value_ranges.h"
#include "dpu/codegen/target.h"
#include "dpu/isa/instruction.h"

enum { MAX_BYTE_PRODUCTS = 4, MAX_LONG_TERMS = 6 };

static LLVMValueRef constant_like(LLVMValueRef value, uint64_t number)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMConstInt(type, number & UINT64_MAX >> (IR_LONG_BITS - LLVMGetIntTypeWidth(type)), false);
}

static LLVMValueRef shift(LLVMBuilderRef builder, LLVMOpcode kind, LLVMValueRef value, unsigned count)
{
    return count ? LLVMBuildBinOp(builder, kind, value, constant_like(value, count), "") : value;
}

static LLVMValueRef assembly(LLVMBuilderRef builder, const char *text, const char *constraints,
                             LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef word = LLVMTypeOf(arguments[0]);
    LLVMTypeRef type = LLVMFunctionType(word, (LLVMTypeRef[]){word, word, word}, count, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), false,
                                         false, LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(builder, type, code, arguments, count, "");
}

/* A number as the fewest powers of two that are added and subtracted: its non-adjacent form. */
typedef struct {
    uint64_t added, subtracted;
} signed_digits;

static signed_digits digits_of(uint64_t number, unsigned bits)
{
    uint64_t half = number >> 1;
    uint64_t three_halves = number + half;
    uint64_t changed = (half ^ three_halves) & UINT64_MAX >> (IR_LONG_BITS - bits);
    return (signed_digits){three_halves & changed, half & changed};
}

static int term_count(signed_digits digits)
{
    return __builtin_popcountll(digits.added | digits.subtracted);
}

static LLVMValueRef multiply_by_constant(LLVMBuilderRef builder, LLVMValueRef value, uint64_t factor)
{
    signed_digits digits = digits_of(factor, LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    LLVMValueRef sum = NULL;
    for (uint64_t rest = digits.added; rest; rest &= rest - 1) {
        LLVMValueRef term = shift(builder, LLVMShl, value, __builtin_ctzll(rest));
        sum = sum ? LLVMBuildAdd(builder, sum, term, "") : term;
    }
    if (!sum)
        sum = constant_like(value, 0);
    for (uint64_t rest = digits.subtracted; rest; rest &= rest - 1)
        sum = LLVMBuildSub(builder, sum, shift(builder, LLVMShl, value, __builtin_ctzll(rest)), "");
    return sum;
}

typedef struct {
    LLVMValueRef value;
    unsigned bytes;
    bool is_signed; /* its last byte is */
} factor;

static factor factor_of(LLVMValueRef value)
{
    ir_range range = ir_range_of(value);
    factor made = {value, 1, range.least < 0};
    for (; made.bytes < sizeof(uint32_t); made.bytes++) {
        int64_t limit = INT64_C(1) << (8 * made.bytes - made.is_signed);
        if (-limit <= range.least && range.most < limit)
            break;
    }
    return made;
}

/* One byte of each, counted from the lowest. */
static LLVMValueRef byte_product(LLVMBuilderRef builder, factor left, unsigned i, factor right, unsigned k)
{
    /* By kind of byte: unsigned low and high, then signed low and high. A signed byte must come first. */
    static const dpu_opcode opcodes[4][4] = {
        {DPU_MUL_UL_UL, DPU_MUL_UL_UH},
        {DPU_MUL_UH_UL, DPU_MUL_UH_UH},
        {DPU_MUL_SL_UL, DPU_MUL_SL_UH, DPU_MUL_SL_SL, DPU_MUL_SL_SH},
        {DPU_MUL_SH_UL, DPU_MUL_SH_UH, DPU_MUL_SH_SL, DPU_MUL_SH_SH},
    };
    bool left_signed = left.is_signed && i + 1 == left.bytes;
    bool right_signed = right.is_signed && k + 1 == right.bytes;
    if (right_signed && !left_signed)
        return byte_product(builder, right, k, left, i);
    LLVMValueRef arguments[] = {
        shift(builder, LLVMLShr, left.value, i / 2 * 16), shift(builder, LLVMLShr, right.value, k / 2 * 16),
        constant_like(left.value, opcodes[2 * left_signed + i % 2][2 * right_signed + k % 2])};
    return assembly(builder, CODEGEN_BYTE_PRODUCT, CODEGEN_BYTE_PRODUCT_CONSTRAINTS, arguments, 3);
}

static LLVMValueRef multiply_bytes(LLVMBuilderRef builder, factor left, factor right)
{
    LLVMValueRef sum = NULL;
    for (unsigned i = 0; i < left.bytes; i++) {
        for (unsigned k = 0; k < right.bytes; k++) {
            LLVMValueRef term =
                shift(builder, LLVMShl, byte_product(builder, left, i, right, k), 8 * (i + k));
            sum = sum ? LLVMBuildAdd(builder, sum, term, "") : term;
        }
    }
    return sum;
}

static LLVMValueRef multiply(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second)
{
    factor left = factor_of(first);
    factor right = factor_of(second);
    int products = (int)(left.bytes * right.bytes);
    if (LLVMIsAConstantInt(second)) {
        uint64_t number = LLVMConstIntGetZExtValue(second);
        if (products > MAX_BYTE_PRODUCTS || term_count(digits_of(number, IR_INT_BITS)) <= 2 * products)
            return multiply_by_constant(builder, first, number);
    }
    if (products <= MAX_BYTE_PRODUCTS)
        return multiply_bytes(builder, left, right);
    return assembly(builder, CODEGEN_PRODUCT, CODEGEN_PRODUCT_CONSTRAINTS, (LLVMValueRef[]){first, second},
                    2);
}

/*
 * For a dividend of 0 to `most`, at most 2^31: the product with the rounded-up reciprocal, shifted down
 * (Granlund and Montgomery, "Division by Invariant Integers using Multiplication"). Adding from the
 * reciprocal's lowest bit up, with a shift right between additions, is exact and stays below 2^32.
 */
static LLVMValueRef divide_small(LLVMBuilderRef builder, LLVMValueRef dividend, uint64_t most,
                                 uint64_t divisor)
{
    unsigned scale = 0;
    uint64_t reciprocal = 1;
    while ((reciprocal * divisor - (UINT64_C(1) << scale)) * most >> scale)
        reciprocal = ((UINT64_C(1) << ++scale) + divisor - 1) / divisor;
    unsigned place = __builtin_ctzll(reciprocal);
    LLVMValueRef sum = dividend;
    for (uint64_t rest = reciprocal & (reciprocal - 1); rest; rest &= rest - 1) {
        unsigned gap = __builtin_ctzll(rest) - place;
        sum = gap < IR_INT_BITS ? LLVMBuildAdd(builder, dividend, shift(builder, LLVMLShr, sum, gap), "")
                                : dividend;
        place += gap;
    }
    return scale - place < IR_INT_BITS ? shift(builder, LLVMLShr, sum, scale - place)
                                       : constant_like(dividend, 0);
}

/* The divisor is at most 2^31. */
static LLVMValueRef divide_unsigned(LLVMBuilderRef builder, LLVMValueRef dividend, uint64_t divisor)
{
    ir_range range = ir_range_of(dividend);
    if (range.least >= 0)
        return divide_small(builder, dividend, (uint64_t)range.most, divisor);
    LLVMValueRef half = shift(builder, LLVMLShr, dividend, 1);
    if (divisor % 2 == 0)
        return divide_small(builder, half, INT32_MAX, divisor / 2);
    LLVMValueRef even = shift(builder, LLVMShl, divide_small(builder, half, INT32_MAX, divisor), 1);
    LLVMValueRef rest = LLVMBuildSub(builder, dividend, multiply_by_constant(builder, even, divisor), "");
    LLVMValueRef is_odd = LLVMBuildICmp(builder, LLVMIntUGE, rest, constant_like(rest, divisor), "");
    return LLVMBuildAdd(builder, even, LLVMBuildZExt(builder, is_odd, LLVMTypeOf(even), ""), "");
}

static LLVMValueRef negate_by(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef sign)
{
    return LLVMBuildSub(builder, LLVMBuildXor(builder, value, sign, ""), sign, "");
}

static LLVMValueRef divide_signed(LLVMBuilderRef builder, LLVMValueRef dividend, uint64_t divisor)
{
    ir_range range = ir_range_of(dividend);
    if (range.least >= 0)
        return divide_unsigned(builder, dividend, divisor);
    LLVMValueRef sign = shift(builder, LLVMAShr, dividend, IR_INT_BITS - 1);
    uint64_t most = (uint64_t)(range.most > -range.least ? range.most : -range.least);
    return negate_by(builder, divide_small(builder, negate_by(builder, dividend, sign), most, divisor), sign);
}

/* NULL where LLVM or the library does as well. */
static LLVMValueRef divide(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef dividend,
                           LLVMValueRef constant)
{
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    int64_t divisor = LLVMIsAConstantInt(constant) ? LLVMConstIntGetSExtValue(constant) : 0;
    uint64_t size = (uint64_t)(divisor < 0 ? -divisor : divisor);
    if (!(size & (size - 1)) || (divisor < 0 && !is_signed))
        return NULL;
    LLVMValueRef quotient = (is_signed ? divide_signed : divide_unsigned)(builder, dividend, size);
    if (opcode == LLVMSRem || opcode == LLVMURem)
        return LLVMBuildSub(builder, dividend, multiply_by_constant(builder, quotient, size), "");
    return divisor < 0 ? LLVMBuildNeg(builder, quotient, "") : quotient;
}

/* The product with the odd number's inverse modulo 2^32, or with its negative. */
static LLVMValueRef multiply_by_inverse(LLVMBuilderRef builder, LLVMValueRef value, uint32_t odd)
{
    /* If it divides 2^n - 1, the inverse is a geometric series, and each step doubles the terms. */
    for (unsigned period = 2; period <= IR_INT_BITS / 2; period++) {
        uint32_t ones = (1U << period) - 1;
        if (ones % odd)
            continue;
        value = multiply_by_constant(builder, value, ones / odd);
        for (; period < IR_INT_BITS; period *= 2)
            value = LLVMBuildAdd(builder, value, shift(builder, LLVMShl, value, period), "");
        return value;
    }
    uint32_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    return multiply_by_constant(builder, value, inverse);
}

/*
 * `x % constant == 0` needs no quotient: the inverse maps just the multiples to the numbers around 0
 * (Granlund and Montgomery, section 9). NULL for any other comparison.
 */
static LLVMValueRef test_divisibility(LLVMBuilderRef builder, LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef rest = LLVMGetOperand(comparison, 0);
    if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) || !LLVMIsNull(LLVMGetOperand(comparison, 1)) ||
        LLVMGetInstructionOpcode(rest) != LLVMSRem || LLVMGetNextUse(LLVMGetFirstUse(rest)) ||
        !LLVMIsAConstantInt(LLVMGetOperand(rest, 1)) || LLVMGetIntTypeWidth(LLVMTypeOf(rest)) != IR_INT_BITS)
        return NULL;
    uint32_t size = (uint32_t)llabs(LLVMConstIntGetSExtValue(LLVMGetOperand(rest, 1)));
    if (!(size & (size - 1)))
        return NULL;
    LLVMPositionBuilderBefore(builder, comparison);
    unsigned twos = __builtin_ctz(size);
    uint64_t most_quotient = INT32_MAX / size;
    LLVMValueRef place =
        LLVMBuildAdd(builder, multiply_by_inverse(builder, LLVMGetOperand(rest, 0), size >> twos),
                     constant_like(rest, most_quotient << twos), "");
    if (twos)
        place = LLVMBuildOr(builder, shift(builder, LLVMLShr, place, twos),
                            shift(builder, LLVMShl, place, IR_INT_BITS - twos), "");
    return LLVMBuildICmp(builder, predicate == LLVMIntEQ ? LLVMIntULE : LLVMIntUGT, place,
                         constant_like(rest, 2 * most_quotient), "");
}

static LLVMValueRef replacement_of(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (opcode == LLVMICmp)
        return test_divisibility(builder, instruction);
    bool is_unsigned = opcode == LLVMUDiv || opcode == LLVMURem;
    if ((opcode != LLVMMul && opcode != LLVMSDiv && opcode != LLVMSRem && !is_unsigned) ||
        LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return NULL;
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef left = LLVMGetOperand(instruction, 0);
    LLVMValueRef right = LLVMGetOperand(instruction, 1);
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (bits > IR_INT_BITS) {
        uint64_t number =
            bits == IR_LONG_BITS && LLVMIsAConstantInt(right) ? LLVMConstIntGetZExtValue(right) : 0;
        bool is_short = number && term_count(digits_of(number, IR_LONG_BITS)) <= MAX_LONG_TERMS;
        return opcode == LLVMMul && is_short ? multiply_by_constant(builder, left, number) : NULL;
    }
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    left = LLVMBuildIntCast2(builder, left, word, !is_unsigned, "");
    right = LLVMBuildIntCast2(builder, right, word, !is_unsigned, "");
    LLVMValueRef result =
        opcode == LLVMMul ? multiply(builder, left, right) : divide(builder, opcode, left, right);
    return result ? LLVMBuildIntCast2(builder, result, type, false, "") : NULL;
}

/* Backward, so that the ranges of operands can still be read off their own instructions. */
static void lower_block(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    for (LLVMValueRef each = LLVMGetLastInstruction(block), before; each; each = before) {
        before = LLVMGetPreviousInstruction(each);
        LLVMValueRef replacement = replacement_of(builder, each);
        if (replacement) {
            LLVMReplaceAllUsesWith(each, replacement);
            LLVMInstructionEraseFromParent(each);
        }
    }
}

void dpu_lower_arithmetic(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
             block = LLVMGetPreviousBasicBlock(block))
            lower_block(builder, block);
    LLVMDisposeBuilder(builder);
}
