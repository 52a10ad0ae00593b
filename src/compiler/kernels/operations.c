/*
 * A node with no effect is computed whether or not its predicate holds, so it must never trap, and must give
 * what Java gives wherever its value is used. A division therefore replaces a divisor of 0 or -1, unless the
 * divisor's range rules those out. Where a node's range shows that it cannot overflow, LLVM is told so, which
 * lets it widen counters and vectorise.
 */
#include "compiler/kernels/operations.h"

#include "compiler/ir/math_library.h"
#include "compiler/ir/operators.h"
#include "compiler/kernels/request.h"
#include "compiler/nests/intervals.h"

LLVMTypeRef kernel_type(const compiler_unit *unit, java_kind kind)
{
    return kind == JAVA_BOOLEAN ? LLVMInt1TypeInContext(unit->context) : ir_type(unit, kind);
}

static LLVMTypeRef bits_type(const compiler_unit *unit, java_kind kind)
{
    return kernel_type(unit, kind == JAVA_FLOAT ? JAVA_INT : kind == JAVA_DOUBLE ? JAVA_LONG : kind);
}

static LLVMValueRef bits_of(compiler_unit *unit, LLVMValueRef value, java_kind kind)
{
    return LLVMBuildBitCast(unit->builder, value, bits_type(unit, kind), "");
}

LLVMValueRef kernel_word_place(compiler_unit *unit, LLVMValueRef words, size_t word)
{
    return ir_offset(unit, words, (int64_t)(word * sizeof(uint64_t)));
}

LLVMValueRef kernel_read_word(compiler_unit *unit, LLVMValueRef words, size_t word)
{
    return LLVMBuildLoad2(unit->builder, unit->long_type, kernel_word_place(unit, words, word), "");
}

LLVMValueRef kernel_from_word(compiler_unit *unit, LLVMValueRef word, java_kind kind)
{
    LLVMValueRef bits = LLVMBuildIntCast2(unit->builder, word, bits_type(unit, kind), false, "");
    return LLVMBuildBitCast(unit->builder, bits, kernel_type(unit, kind), "");
}

LLVMValueRef kernel_to_word(compiler_unit *unit, LLVMValueRef value, java_kind kind)
{
    return LLVMBuildIntCast2(unit->builder, bits_of(unit, value, kind), unit->long_type, kind == JAVA_INT,
                             "");
}

bool kernel_ranges_hold(const nest_node *node)
{
    for (; node->loop && node->loop->depth; node = node->loop->node) {
        if (nest_is_in_header(node))
            return false;
    }
    return true;
}

/* An operation that may overflow has the whole range of its type, and no form. */
static bool never_overflows(const nest_facts *facts, const nest_node *node)
{
    const nest_range *range = &facts->nodes[node->number].range;
    nest_range all = interval_of_kind(node->kind);
    return kernel_ranges_hold(node) &&
           (range->is_linear || range->least > all.least || range->most < all.most);
}

static LLVMValueRef wrapping(compiler_unit *unit, const nest_facts *facts, const nest_node *node,
                             LLVMOpcode operation, LLVMValueRef left, LLVMValueRef right)
{
    LLVMValueRef result = LLVMBuildBinOp(unit->builder, operation, left, right, "");
    if (LLVMIsAInstruction(result) && never_overflows(facts, node))
        LLVMSetNSW(result, true);
    return result;
}

static LLVMValueRef divide(compiler_unit *unit, const nest_facts *facts, const nest_node *node,
                           LLVMValueRef left, LLVMValueRef right)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMOpcode operation = node->operation == NEST_DIVIDE ? LLVMSDiv : LLVMSRem;
    const nest_range *divisor = &facts->nodes[node->operands[1]->number].range;
    if (kernel_ranges_hold(node) && (divisor->least > 0 || divisor->most < -1))
        return LLVMBuildBinOp(builder, operation, left, right, "");
    LLVMValueRef negates = ir_compare(unit, LLVMIntEQ, right, -1);
    LLVMValueRef may_trap = LLVMBuildOr(builder, negates, ir_compare(unit, LLVMIntEQ, right, 0), "");
    left = LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, left, ""), left, "");
    right = LLVMBuildSelect(builder, may_trap, LLVMConstInt(LLVMTypeOf(right), 1, false), right, "");
    return LLVMBuildBinOp(builder, operation, left, right, "");
}

static LLVMValueRef count_bits(compiler_unit *unit, const char *name, LLVMValueRef *arguments, size_t count)
{
    return LLVMBuildIntCast2(unit->builder, ir_intrinsic(unit, name, arguments, count), unit->int_type, false,
                             "");
}

static LLVMValueRef compute_integer(compiler_unit *unit, const nest_facts *facts, const nest_node *node,
                                    LLVMValueRef left, LLVMValueRef right)
{
    static const LLVMOpcode operations[] = {
        [NEST_ADD] = LLVMAdd,          [NEST_SUBTRACT] = LLVMSub,
        [NEST_MULTIPLY] = LLVMMul,     [NEST_SHIFT_LEFT] = LLVMShl,
        [NEST_SHIFT_RIGHT] = LLVMAShr, [NEST_SHIFT_RIGHT_UNSIGNED] = LLVMLShr,
        [NEST_AND] = LLVMAnd,          [NEST_OR] = LLVMOr,
        [NEST_XOR] = LLVMXor,
    };
    LLVMValueRef is_defined_everywhere = LLVMConstNull(kernel_type(unit, JAVA_BOOLEAN));
    if (node->operation >= NEST_SHIFT_LEFT && node->operation <= NEST_SHIFT_RIGHT_UNSIGNED)
        right = operator_shift_distance(unit, right, node->kind);
    switch (node->operation) {
    case NEST_ADD:
    case NEST_SUBTRACT:
    case NEST_MULTIPLY:
    case NEST_SHIFT_LEFT:
        return wrapping(unit, facts, node, operations[node->operation], left, right);
    case NEST_NEGATE:
        return wrapping(unit, facts, node, LLVMSub, LLVMConstNull(LLVMTypeOf(left)), left);
    case NEST_DIVIDE:
    case NEST_REMAINDER:
        return divide(unit, facts, node, left, right);
    case NEST_MIN:
    case NEST_MAX:
        return ir_intrinsic(unit, node->operation == NEST_MIN ? "llvm.smin" : "llvm.smax",
                            IR_VALUES(left, right));
    case NEST_ABS:
        return ir_intrinsic(unit, "llvm.abs", IR_VALUES(left, is_defined_everywhere));
    case NEST_BIT_COUNT:
        return count_bits(unit, "llvm.ctpop", IR_VALUES(left));
    case NEST_LEADING_ZEROS:
        return count_bits(unit, "llvm.ctlz", IR_VALUES(left, is_defined_everywhere));
    case NEST_EQUAL:
    case NEST_LESS:
        return LLVMBuildICmp(unit->builder, node->operation == NEST_EQUAL ? LLVMIntEQ : LLVMIntSLT, left,
                             right, "");
    default:
        return LLVMBuildBinOp(unit->builder, operations[node->operation], left, right, "");
    }
}

/* A DPU has no routine for this. NaN wins, and equal values can differ only in the sign of a zero. */
static LLVMValueRef extreme_by_comparing(compiler_unit *unit, const nest_node *node, LLVMValueRef left,
                                         LLVMValueRef right)
{
    LLVMBuilderRef builder = unit->builder;
    bool is_least = node->operation == NEST_MIN;
    LLVMValueRef merged =
        LLVMBuildBinOp(builder, is_least ? LLVMOr : LLVMAnd, bits_of(unit, left, node->kind),
                       bits_of(unit, right, node->kind), "");
    LLVMValueRef left_wins =
        LLVMBuildOr(builder, LLVMBuildFCmp(builder, is_least ? LLVMRealOLT : LLVMRealOGT, left, right, ""),
                    LLVMBuildFCmp(builder, LLVMRealUNO, left, left, ""), "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOEQ, left, right, ""),
                           LLVMBuildBitCast(builder, merged, LLVMTypeOf(left), ""),
                           LLVMBuildSelect(builder, left_wins, left, right, ""), "");
}

static LLVMValueRef compute_floating(compiler_unit *unit, const nest_node *node, LLVMValueRef left,
                                     LLVMValueRef right)
{
    static const LLVMOpcode operations[] = {LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFRem};
    static const LLVMRealPredicate comparisons[] = {LLVMRealOEQ, LLVMRealOLT, LLVMRealOLE};
    switch (node->operation) {
    case NEST_MIN:
    case NEST_MAX:
        if (unit->for_dpu)
            return extreme_by_comparing(unit, node, left, right);
        return ir_intrinsic(unit, node->operation == NEST_MIN ? "llvm.minimum" : "llvm.maximum",
                            IR_VALUES(left, right));
    case NEST_NEGATE:
        return LLVMBuildFNeg(unit->builder, left, "");
    case NEST_ABS:
    case NEST_SQRT:
        return ir_intrinsic(unit, node->operation == NEST_ABS ? "llvm.fabs" : "llvm.sqrt", IR_VALUES(left));
    case NEST_EQUAL:
    case NEST_LESS:
    case NEST_LESS_OR_EQUAL:
        return LLVMBuildFCmp(unit->builder, comparisons[node->operation - NEST_EQUAL], left, right, "");
    default:
        return LLVMBuildBinOp(unit->builder, operations[node->operation - NEST_ADD], left, right, "");
    }
}

LLVMValueRef kernel_compute(compiler_unit *unit, const nest_facts *facts, const nest_node *node,
                            const LLVMValueRef *operands)
{
    switch (node->operation) {
    case NEST_CONSTANT:
        return kernel_from_word(unit, LLVMConstInt(unit->long_type, node->bits, false), node->kind);
    case NEST_CHOOSE:
        return LLVMBuildSelect(unit->builder, operands[0], operands[1], operands[2], "");
    case NEST_CONVERT:
        return operator_convert(unit, operands[0], node->operands[0]->kind, node->kind);
    case NEST_MATH:
        return math_library_call(unit, (vm_math_function)node->index, operands);
    case NEST_SAME_BITS:
        return LLVMBuildBitCast(unit->builder, operands[0], kernel_type(unit, node->kind), "");
    default:
        break;
    }
    LLVMValueRef right = node->operand_count > 1 ? operands[1] : NULL;
    return java_kind_is_floating(node->operands[0]->kind)
               ? compute_floating(unit, node, operands[0], right)
               : compute_integer(unit, facts, node, operands[0], right);
}

LLVMValueRef kernel_spend(compiler_unit *unit, LLVMValueRef budget)
{
    LLVMTypeRef type = LLVMGetAllocatedType(budget);
    LLVMValueRef left = LLVMBuildAdd(unit->builder, LLVMBuildLoad2(unit->builder, type, budget, ""),
                                     LLVMConstAllOnes(type), "");
    LLVMBuildStore(unit->builder, left, budget);
    return ir_compare(unit, LLVMIntEQ, left, 0);
}

LLVMValueRef kernel_is_stray(compiler_unit *unit, LLVMValueRef array_words, const LLVMValueRef *subscripts,
                             size_t count)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef row = LLVMBuildSExt(builder, subscripts[0], unit->long_type, "");
    LLVMValueRef is_below =
        LLVMBuildICmp(builder, LLVMIntSLT, row, kernel_read_word(unit, array_words, KERNEL_FIRST_ROW), "");
    LLVMValueRef is_above =
        LLVMBuildICmp(builder, LLVMIntSGE, row, kernel_read_word(unit, array_words, KERNEL_END_ROW), "");
    LLVMValueRef is_stray = LLVMBuildOr(builder, is_below, is_above, "");
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef subscript = LLVMBuildSExt(builder, subscripts[i], unit->long_type, "");
        LLVMValueRef size = kernel_read_word(unit, array_words, KERNEL_DIMENSIONS + 2 * i);
        is_stray =
            LLVMBuildOr(builder, is_stray, LLVMBuildICmp(builder, LLVMIntUGE, subscript, size, ""), "");
    }
    return is_stray;
}
