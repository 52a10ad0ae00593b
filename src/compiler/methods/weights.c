/*
 * A filter passes most elements by, and makes an object for the few that it keeps. With no profile, LLVM
 * takes both ways to be as likely, and keeps the loop's variables in memory for the sake of the calls. So the
 * way that allocates is marked as the rarer. Where that is wrong, the allocation costs more than the mistake.
 */
#include "compiler/methods/weights.h"

#include "compiler/ir/ir.h"
#include "compiler/methods/heap.h"

enum { MOST_BLOCKS = 8, PASSES_PER_ALLOCATION = 16 };

static bool ends_code(LLVMBasicBlockRef block)
{
    return LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)) != NULL;
}

static bool is_join(LLVMBasicBlockRef block)
{
    return LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block))) != NULL;
}

/* It looks past checks that raise. */
static bool allocates(LLVMBasicBlockRef block, int blocks_left)
{
    if (!blocks_left || ends_code(block))
        return false;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        if (heap_is_new(at))
            return true;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(jump) != 2)
        return false;
    LLVMBasicBlockRef one = LLVMGetSuccessor(jump, 0), other = LLVMGetSuccessor(jump, 1);
    LLVMBasicBlockRef next = ends_code(one) ? other : ends_code(other) ? one : NULL;
    return next && !is_join(next) && allocates(next, blocks_left - 1);
}

static void weigh(void *context, LLVMValueRef jump)
{
    compiler_unit *unit = context;
    if (!LLVMIsABranchInst(jump) || !LLVMIsConditional(jump) || ir_has_weights(unit, jump))
        return;
    LLVMBasicBlockRef one = LLVMGetSuccessor(jump, 0), other = LLVMGetSuccessor(jump, 1);
    bool is_first = allocates(one, MOST_BLOCKS);
    /* The other way must skip it. One that leaves a loop goes to a block of its own. */
    if (is_first != allocates(other, MOST_BLOCKS) && is_join(is_first ? other : one) &&
        !ends_code(is_first ? other : one))
        ir_weigh(unit, jump, is_first ? 1 : PASSES_PER_ALLOCATION, is_first ? PASSES_PER_ALLOCATION : 1);
}

void pass_weigh_branches(compiler_unit *unit, LLVMValueRef function)
{
    ir_visit(function, weigh, unit);
}
