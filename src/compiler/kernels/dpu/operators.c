/*
 * A DPU makes a product or a quotient of many instructions, and of far fewer for small or known operands.
 * ir/dpu_arithmetic.c uses what can be proved of them. This file adds what is only likely, as a test at run
 * time with the general way behind it, so the result is always Java's. `x / 10` becomes:
 *
 *     x is from 0 to 65535 ? a division of 16 bits : a division of 32 bits with a sign
 *
 * Products of longs, and their divisions by constants, are tried as ints in the same way. A factor or a
 * divisor that the nest does not change becomes a constant, if the plan allows that.
 */
#include "compiler/kernels/dpu/operators.h"

#include "compiler/kernels/dpu/survey.h"

enum { PIECE_BITS = 16, MOST_FOLDED_DIVISOR = 1 << 13 };

static const nest_range *range_of_node(const dpu_builder *self, const nest_node *node)
{
    return &self->plan->facts->nodes[node->number].range;
}

static bool is_power_of_two(uint64_t number)
{
    return !(number & (number - 1));
}

/* Where its value would make too many kernels, a power of two is still a shift, and a byte still a byte. */
static LLVMValueRef fix_factor(dpu_builder *self, const nest_node *node, const nest_node *factor,
                               LLVMValueRef value)
{
    int64_t number = range_of_node(self, factor)->least;
    bool is_fixed = self->plan->fixes_factors && !range_of_node(self, node)->is_linear;
    if (is_fixed || (number > 1 && is_power_of_two((uint64_t)number)))
        return LLVMConstInt(LLVMTypeOf(value), (uint64_t)number, true);
    if (node->operation == NEST_MULTIPLY && factor->kind == JAVA_INT && number >= 0 && number <= UINT8_MAX)
        return LLVMBuildAnd(self->unit->builder, value, ir_int(self->unit, UINT8_MAX), "");
    return value;
}

static LLVMValueRef resize(const compiler_unit *unit, LLVMValueRef value, unsigned bits, bool is_signed)
{
    return LLVMBuildIntCast2(unit->builder, value, LLVMIntTypeInContext(unit->context, bits), is_signed, "");
}

/* Goes on where the value is from 0 to `most`. Gives the block for the other case. */
static LLVMBasicBlockRef suppose_at_most(compiler_unit *unit, LLVMValueRef value, int64_t most)
{
    LLVMBasicBlockRef otherwise = ir_new_block(unit);
    ir_branch_if(unit, ir_compare(unit, LLVMIntUGT, value, most), otherwise);
    return otherwise;
}

/* Longs are often small, and the routine for any two takes some 50 instructions. */
static LLVMValueRef multiply_longs(compiler_unit *unit, LLVMValueRef left, LLVMValueRef right)
{
    LLVMBuilderRef builder = unit->builder;
    ir_merge after = ir_merge_new(unit, unit->long_type);
    LLVMBasicBlockRef otherwise = suppose_at_most(unit, LLVMBuildOr(builder, left, right, ""), UINT16_MAX);
    LLVMValueRef product = LLVMBuildMul(builder, dpu_low_word(unit, left), dpu_low_word(unit, right), "");
    ir_merge_add(unit, &after, resize(unit, product, IR_LONG_BITS, false));

    ir_go_to(unit, otherwise);
    LLVMValueRef factors[] = {left, right};
    otherwise = ir_new_block(unit);
    for (size_t i = 0; i < 2; i++) {
        LLVMValueRef narrow = resize(unit, factors[i], PIECE_BITS, true);
        ir_branch_if(
            unit, LLVMBuildICmp(builder, LLVMIntNE, resize(unit, narrow, IR_LONG_BITS, true), factors[i], ""),
            otherwise);
        factors[i] = dpu_low_word(unit, narrow);
    }
    ir_merge_add(unit, &after,
                 resize(unit, LLVMBuildMul(builder, factors[0], factors[1], ""), IR_LONG_BITS, true));

    ir_go_to(unit, otherwise);
    return ir_merge_finish(unit, &after, LLVMBuildMul(builder, left, right, ""));
}

static LLVMValueRef size_of_long(compiler_unit *unit, LLVMValueRef value)
{
    ir_merge after = ir_merge_new(unit, unit->long_type);
    ir_merge_add_if(unit, &after, ir_compare(unit, LLVMIntSGE, value, 0), value);
    return ir_merge_finish(unit, &after, LLVMBuildNeg(unit->builder, value, ""));
}

/* An int with the long's remainder: the sum of its pieces, each times the remainder of its weight. */
static LLVMValueRef fold_long(compiler_unit *unit, LLVMValueRef value, uint64_t divisor)
{
    LLVMBuilderRef builder = unit->builder;
    ir_merge after = ir_merge_new(unit, unit->int_type);
    ir_merge_add_if(unit, &after, ir_compare(unit, LLVMIntULE, value, INT32_MAX), dpu_low_word(unit, value));
    LLVMValueRef is_negative = ir_compare(unit, LLVMIntSLT, value, 0);
    LLVMValueRef size = size_of_long(unit, value);
    LLVMValueRef sum = ir_int(unit, 0);
    for (unsigned place = 0; place < IR_LONG_BITS; place += PIECE_BITS) {
        LLVMValueRef piece =
            dpu_low_word(unit, LLVMBuildLShr(builder, size, ir_bits(unit, JAVA_LONG, place), ""));
        piece = LLVMBuildAnd(builder, piece, ir_int(unit, UINT16_MAX), "");
        LLVMValueRef weight = ir_int(unit, (int64_t)((UINT64_C(1) << place) % divisor));
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, piece, weight, ""), "");
    }
    return ir_merge_finish(unit, &after,
                           LLVMBuildSelect(builder, is_negative, LLVMBuildNeg(builder, sum, ""), sum, ""));
}

/* Such a remainder is never worked out (compiler/ir/dpu_arithmetic.c). */
static bool is_only_compared_with_zero(const dpu_builder *self, const nest_node *node)
{
    VECTOR_EACH (user, &node->loop->body) {
        nest_node *const *sides = (*user)->operands;
        if ((*user)->operation == NEST_EQUAL && sides[0] == node && sides[1]->operation == NEST_CONSTANT &&
            !sides[1]->bits)
            return node->operation == NEST_REMAINDER && dpu_node_of(self->plan, node)->user_count == 1;
    }
    return false;
}

static LLVMOpcode division_of(const nest_node *node, bool is_signed)
{
    if (node->operation == NEST_DIVIDE)
        return is_signed ? LLVMSDiv : LLVMUDiv;
    return is_signed ? LLVMSRem : LLVMURem;
}

/* The divisor is an int above 2. A dividend of 16 bits needs half the steps, and no sign. */
static LLVMValueRef divide_int(dpu_builder *self, const nest_node *node, LLVMValueRef dividend,
                               int64_t divisor)
{
    compiler_unit *unit = self->unit;
    ir_merge after = ir_merge_new(unit, unit->int_type);
    if (divisor <= UINT16_MAX && !is_only_compared_with_zero(self, node)) {
        LLVMBasicBlockRef otherwise = suppose_at_most(unit, dividend, UINT16_MAX);
        LLVMValueRef result =
            LLVMBuildBinOp(unit->builder, division_of(node, false), resize(unit, dividend, PIECE_BITS, false),
                           resize(unit, ir_int(unit, divisor), PIECE_BITS, false), "");
        ir_merge_add(unit, &after, LLVMBuildZExt(unit->builder, result, unit->int_type, ""));
        ir_go_to(unit, otherwise);
    }
    return ir_merge_finish(
        unit, &after,
        LLVMBuildBinOp(unit->builder, division_of(node, true), dividend, ir_int(unit, divisor), ""));
}

static LLVMValueRef divide_long(dpu_builder *self, const nest_node *node, LLVMValueRef dividend,
                                int64_t divisor)
{
    compiler_unit *unit = self->unit;
    if (node->operation == NEST_REMAINDER && divisor <= MOST_FOLDED_DIVISOR)
        return resize(unit, divide_int(self, node, fold_long(unit, dividend, (uint64_t)divisor), divisor),
                      IR_LONG_BITS, true);
    ir_merge after = ir_merge_new(unit, unit->long_type);
    LLVMBasicBlockRef otherwise = suppose_at_most(unit, dividend, INT32_MAX);
    ir_merge_add(
        unit, &after,
        resize(unit, divide_int(self, node, dpu_low_word(unit, dividend), divisor), IR_LONG_BITS, false));
    ir_go_to(unit, otherwise);
    return ir_merge_finish(unit, &after,
                           LLVMBuildBinOp(unit->builder, division_of(node, true), dividend,
                                          ir_bits(unit, JAVA_LONG, (uint64_t)divisor), ""));
}

/* NULL unless the divisor is a constant that these ways suit. */
static LLVMValueRef divide(dpu_builder *self, const nest_node *node, const LLVMValueRef *operands)
{
    int64_t divisor = LLVMIsAConstantInt(operands[1]) ? LLVMConstIntGetSExtValue(operands[1]) : 0;
    if (divisor <= 0 || divisor > INT32_MAX || is_power_of_two((uint64_t)divisor))
        return NULL;
    return (node->kind == JAVA_LONG ? divide_long : divide_int)(self, node, operands[0], divisor);
}

/* As a branch, which keeps LLVM from interleaving the iterations around it. A variable seldom changes. */
static LLVMValueRef extreme_of_longs(compiler_unit *unit, const nest_node *node, const LLVMValueRef *operands)
{
    bool is_second_kept = node->operands[1]->operation == NEST_CARRIED;
    LLVMValueRef kept = operands[is_second_kept];
    LLVMValueRef other = operands[!is_second_kept];
    LLVMIntPredicate order = node->operation == NEST_MIN ? LLVMIntSLE : LLVMIntSGE;
    ir_merge after = ir_merge_new(unit, unit->long_type);
    ir_merge_add_if(unit, &after, LLVMBuildICmp(unit->builder, order, kept, other, ""), kept);
    return ir_merge_finish(unit, &after, other);
}

/* NULL where there is no better way than LLVM's. */
static LLVMValueRef operate_on_integers(dpu_builder *self, const nest_node *node,
                                        const LLVMValueRef *operands)
{
    bool is_long = node->kind == JAVA_LONG;
    switch (node->operation) {
    case NEST_MULTIPLY:
        return is_long && !range_of_node(self, node)->is_linear && !LLVMIsConstant(operands[0]) &&
                       !LLVMIsConstant(operands[1])
                   ? multiply_longs(self->unit, operands[0], operands[1])
                   : NULL;
    case NEST_DIVIDE:
    case NEST_REMAINDER:
        return divide(self, node, operands);
    case NEST_MIN:
    case NEST_MAX:
        return is_long ? extreme_of_longs(self->unit, node, operands) : NULL;
    case NEST_ABS:
        return is_long ? size_of_long(self->unit, operands[0]) : NULL;
    default:
        return NULL;
    }
}

LLVMValueRef dpu_operate(dpu_builder *self, const nest_node *node, LLVMValueRef *operands)
{
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (dpu_is_fixed_factor(self->plan, node, i))
            operands[i] = fix_factor(self, node, node->operands[i], operands[i]);
    }
    LLVMValueRef result =
        node->loop && !java_kind_is_floating(node->kind) ? operate_on_integers(self, node, operands) : NULL;
    return result ? result : kernel_compute(self->unit, self->plan->facts, node, operands);
}
