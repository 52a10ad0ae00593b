/*
 * A long is two 32-bit registers. RV32 has no carry flag, so LLVM adds and compares longs with extra
 * instructions, which it then moves apart. A DPU has a carry and can branch on any comparison, but its code
 * generator needs to see the pattern whole. So three things are spelt out here, with unchanged results:
 *
 *     sum + x          four instructions of inline assembly in a fixed order, which become two
 *     a == b           a comparison of each half
 *     if (a < b) ...   a branch on the high halves, or on the low halves if those are equal
 */
#include "compiler/ir/dpu_longs.h"

#include <string.h>

#include "compiler/ir/ir.h"

enum { EVEN_WEIGHT = 16 };

static LLVMValueRef half_of(compiler_unit *unit, LLVMValueRef value, bool is_high)
{
    if (is_high)
        value = LLVMBuildLShr(unit->builder, value, ir_bits(unit, JAVA_LONG, IR_INT_BITS), "");
    return LLVMBuildTrunc(unit->builder, value, unit->int_type, "");
}

/* In this order the code generator makes two instructions of it. LLVM would reorder a chain of such sums. */
static LLVMValueRef accumulate(compiler_unit *unit, LLVMValueRef sum, LLVMValueRef term)
{
    static const char text[] = "add $0, $0, $5\n sltu $2, $0, $5\n add $1, $1, $6\n add $1, $1, $2";
    static const char constraints[] = "=&r,=&r,=&r,0,1,r,r";
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef words[] = {unit->int_type, unit->int_type, unit->int_type, unit->int_type};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMStructTypeInContext(unit->context, words, 3, false), words, 4, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), false,
                                         false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef arguments[] = {half_of(unit, sum, false), half_of(unit, sum, true),
                                half_of(unit, term, false), half_of(unit, term, true)};
    LLVMValueRef halves = LLVMBuildCall2(builder, type, code, arguments, 4, "");
    ir_set_pure(unit, halves);
    LLVMValueRef low =
        LLVMBuildZExt(builder, LLVMBuildExtractValue(builder, halves, 0, ""), unit->long_type, "");
    LLVMValueRef high =
        LLVMBuildZExt(builder, LLVMBuildExtractValue(builder, halves, 1, ""), unit->long_type, "");
    return LLVMBuildOr(builder, low, LLVMBuildShl(builder, high, ir_bits(unit, JAVA_LONG, IR_INT_BITS), ""),
                       "");
}

/* As two branches, of which unequal values seldom reach the second. */
static LLVMValueRef compare_halves(compiler_unit *unit, LLVMIntPredicate predicate, LLVMValueRef left,
                                   LLVMValueRef right)
{
    LLVMValueRef halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] =
            LLVMBuildICmp(unit->builder, predicate, half_of(unit, left, i), half_of(unit, right, i), "");
    return LLVMBuildBinOp(unit->builder, predicate == LLVMIntEQ ? LLVMAnd : LLVMOr, halves[0], halves[1], "");
}

static bool starts_with_phi(LLVMBasicBlockRef block)
{
    return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

/* True if that way only hands a running value on, as most iterations do with a minimum or a maximum. */
static bool keeps(LLVMBasicBlockRef way, LLVMValueRef value)
{
    LLVMValueRef first = LLVMGetFirstInstruction(way);
    if (!LLVMIsAPHINode(value) || !LLVMIsABranchInst(first) || LLVMIsConditional(first))
        return false;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(LLVMGetSuccessor(first, 0)); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            if (LLVMGetIncomingBlock(phi, i) == way && LLVMGetIncomingValue(phi, i) == value)
                return true;
        }
    }
    return false;
}

/*
 * The likelier way gets the conditional jump, and the other two jumps. Greater odds would move blocks apart.
 */
static void branch_by(compiler_unit *unit, LLVMValueRef test, LLVMValueRef holds,
                      const LLVMBasicBlockRef *ways)
{
    LLVMMetadataRef weights[] = {ir_text_node(unit, "branch_weights"), NULL, NULL};
    for (size_t i = 0; i < 2; i++) {
        bool is_usual = keeps(ways[i], LLVMGetOperand(test, 0)) || keeps(ways[i], LLVMGetOperand(test, 1));
        weights[1 + i] = LLVMValueAsMetadata(ir_int(unit, EVEN_WEIGHT + is_usual));
    }
    ir_set_metadata(unit, LLVMBuildCondBr(unit->builder, holds, ways[0], ways[1]), "prof",
                    LLVMMDNodeInContext2(unit->context, weights, 3));
}

/* LLVM would first make a number of the answer. The high words decide unless they are equal. */
static void branch_on_halves(compiler_unit *unit, LLVMValueRef branch)
{
    LLVMValueRef test =
        LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    LLVMIntPredicate order = test && LLVMIsAICmpInst(test) ? LLVMGetICmpPredicate(test) : LLVMIntEQ;
    if (order < LLVMIntSGT || LLVMTypeOf(LLVMGetOperand(test, 0)) != unit->long_type ||
        LLVMIsConstant(LLVMGetOperand(test, 1)))
        return;
    LLVMBasicBlockRef ways[] = {LLVMGetSuccessor(branch, 0), LLVMGetSuccessor(branch, 1)};
    if (starts_with_phi(ways[0]) || starts_with_phi(ways[1]))
        return;
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(branch);
    LLVMInstructionEraseFromParent(branch);
    ir_go_to(unit, block);
    LLVMSetCurrentDebugLocation2(builder, place);
    LLVMValueRef halves[2][2];
    for (unsigned i = 0; i < 4; i++)
        halves[i / 2][i % 2] = half_of(unit, LLVMGetOperand(test, i % 2), i / 2);
    LLVMBasicBlockRef by_low = ir_new_block(unit);
    ir_branch_if(unit, LLVMBuildICmp(builder, LLVMIntEQ, halves[1][0], halves[1][1], ""), by_low);
    branch_by(unit, test, LLVMBuildICmp(builder, order, halves[1][0], halves[1][1], ""), ways);
    ir_go_to(unit, by_low);
    LLVMIntPredicate unsigned_order = order - LLVMIntSGT + LLVMIntUGT;
    branch_by(unit, test, LLVMBuildICmp(builder, unsigned_order, halves[0][0], halves[0][1], ""), ways);
}

static bool is_running_sum(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || (LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMAdd);
}

static LLVMValueRef replacement_of(compiler_unit *unit, LLVMValueRef instruction, bool with_sums)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if ((opcode != LLVMAdd || !with_sums) && opcode != LLVMICmp)
        return NULL;
    LLVMValueRef left = LLVMGetOperand(instruction, 0);
    LLVMValueRef right = LLVMGetOperand(instruction, 1);
    if (LLVMTypeOf(left) != unit->long_type || LLVMIsConstant(right))
        return NULL;
    LLVMPositionBuilderBefore(unit->builder, instruction);
    if (opcode == LLVMICmp) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        return predicate == LLVMIntEQ || predicate == LLVMIntNE ? compare_halves(unit, predicate, left, right)
                                                                : NULL;
    }
    if (is_running_sum(left))
        return accumulate(unit, left, right);
    return is_running_sum(right) ? accumulate(unit, right, left) : NULL;
}

/* Backward, so that the sums before each are still to be seen. */
static void lower_block(compiler_unit *unit, LLVMBasicBlockRef block, bool with_sums)
{
    branch_on_halves(unit, LLVMGetBasicBlockTerminator(block));
    for (LLVMValueRef each = LLVMGetLastInstruction(block), before; each; each = before) {
        before = LLVMGetPreviousInstruction(each);
        LLVMValueRef replacement = replacement_of(unit, each, with_sums);
        if (replacement) {
            LLVMReplaceAllUsesWith(each, replacement);
            LLVMInstructionEraseFromParent(each);
        }
    }
}

static void lower(compiler_unit *unit, bool with_sums)
{
    IR_EACH_FUNCTION (function, unit) {
        for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
             block = LLVMGetPreviousBasicBlock(block))
            lower_block(unit, block, with_sums);
    }
}

void dpu_lower_longs(compiler_unit *unit)
{
    lower(unit, true);
}

void dpu_lower_long_comparisons(compiler_unit *unit)
{
    if (!unit_failed(unit))
        lower(unit, false);
}
