/*
 * Tells strips.c for how many more rounds a check is sure to pass.
 *
 * If i goes up by 2 in each round and `i < n` has just held, then it holds for another (n - 1 - i) / 2
 * rounds. A value that moves away from its bound keeps the outcome until it would wrap around. A comparison
 * can be foreseen in this way if one side stands still and the other has a constant step, and so can two that
 * must both hold. The count may be too low, but never too high.
 */
#include "compiler/methods/dpu/counting.h"

#include <stdlib.h>

#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 6, MAX_SHIFT = 16 };

unsigned counting_way_back(const counted_loop *self, LLVMValueRef phi)
{
    unsigned way = 0;
    while (LLVMGetIncomingBlock(phi, way) != self->latch)
        way++;
    return way;
}

static int64_t known(int64_t step)
{
    return llabs(step) < COUNTING_UNKNOWN ? step : COUNTING_UNKNOWN;
}

static int64_t constant_of(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) ? known(LLVMConstIntGetSExtValue(value)) : COUNTING_UNKNOWN;
}

static int64_t step_of_phi(const counted_loop *self, LLVMValueRef phi)
{
    if (LLVMGetInstructionParent(phi) != self->loop->header->block)
        return COUNTING_UNKNOWN;
    LLVMValueRef next = LLVMGetIncomingValue(phi, counting_way_back(self, phi));
    bool counts = LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi;
    return counts ? constant_of(LLVMGetOperand(next, 1)) : COUNTING_UNKNOWN;
}

static int64_t combine(LLVMValueRef operation, int64_t left, int64_t right)
{
    int64_t constant = constant_of(LLVMGetOperand(operation, 1));
    switch (LLVMGetInstructionOpcode(operation)) {
    case LLVMAdd:
        return known(left + right);
    case LLVMOr:
        return LLVMGetIsDisjoint(operation) ? known(left + right) : COUNTING_UNKNOWN;
    case LLVMSub:
        return known(left - right);
    case LLVMXor:
        return constant == -1 ? -left : COUNTING_UNKNOWN;
    case LLVMMul:
        return constant == COUNTING_UNKNOWN ? COUNTING_UNKNOWN : known(left * constant);
    case LLVMShl:
        return constant >= 0 && constant < MAX_SHIFT ? known(left * (1 << constant)) : COUNTING_UNKNOWN;
    default:
        return COUNTING_UNKNOWN;
    }
}

static int64_t step_of(const counted_loop *self, LLVMValueRef value, int depth)
{
    if (!loop_computes(self->forest, self->loop, value))
        return 0;
    if (!depth || LLVMTypeOf(value) != self->unit->int_type)
        return COUNTING_UNKNOWN;
    if (LLVMIsAPHINode(value))
        return step_of_phi(self, value);
    if (!LLVMIsABinaryOperator(value))
        return COUNTING_UNKNOWN;
    int64_t left = step_of(self, LLVMGetOperand(value, 0), depth - 1);
    int64_t right = step_of(self, LLVMGetOperand(value, 1), depth - 1);
    if (left == COUNTING_UNKNOWN || right == COUNTING_UNKNOWN)
        return COUNTING_UNKNOWN;
    return left || right ? combine(value, left, right) : 0;
}

int64_t counting_step(const counted_loop *self, LLVMValueRef value)
{
    return step_of(self, value, MAX_DEPTH);
}

/* What a comparison with a known outcome says of its left side. */
typedef struct {
    bool below, equal, above; /* what it may be */
    bool is_signed;
} relation;

static relation relation_of(LLVMValueRef comparison, bool outcome)
{
    static const relation holds[] = {
        [LLVMIntEQ] = {.equal = true},
        [LLVMIntNE] = {.below = true, .above = true},
        [LLVMIntUGT] = {.above = true},
        [LLVMIntUGE] = {.above = true, .equal = true},
        [LLVMIntULT] = {.below = true},
        [LLVMIntULE] = {.below = true, .equal = true},
        [LLVMIntSGT] = {.above = true, .is_signed = true},
        [LLVMIntSGE] = {.above = true, .equal = true, .is_signed = true},
        [LLVMIntSLT] = {.below = true, .is_signed = true},
        [LLVMIntSLE] = {.below = true, .equal = true, .is_signed = true},
    };
    relation found = holds[LLVMGetICmpPredicate(comparison)];
    return outcome ? found : (relation){!found.below, !found.equal, !found.above, found.is_signed};
}

/* If the outcome of the condition is that of two others, gives the second. The first is its first operand. */
static LLVMValueRef second_part(LLVMValueRef condition, bool outcome)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (opcode == (outcome ? LLVMAnd : LLVMOr))
        return LLVMGetOperand(condition, 1);
    if (opcode != LLVMSelect)
        return NULL;
    LLVMValueRef shortcut = LLVMGetOperand(condition, outcome ? 2 : 1);
    bool is_logical = LLVMIsAConstantInt(shortcut) && (bool)LLVMIsNull(shortcut) == outcome;
    return is_logical ? LLVMGetOperand(condition, outcome ? 1 : 2) : NULL;
}

static bool foresees(const counted_loop *self, LLVMValueRef condition, bool outcome, int depth)
{
    if (!loop_computes(self->forest, self->loop, condition))
        return true;
    LLVMValueRef second = second_part(condition, outcome);
    if (second)
        return depth && foresees(self, LLVMGetOperand(condition, 0), outcome, depth - 1) &&
               foresees(self, second, outcome, depth - 1);
    if (!LLVMIsAICmpInst(condition))
        return false;
    int64_t left = counting_step(self, LLVMGetOperand(condition, 0));
    int64_t right = counting_step(self, LLVMGetOperand(condition, 1));
    relation sides = relation_of(condition, outcome);
    if (left == COUNTING_UNKNOWN || right == COUNTING_UNKNOWN || (left && right))
        return false;
    return !(left || right) || sides.below || sides.above;
}

bool counting_foresees(const counted_loop *self, LLVMValueRef condition, bool outcome)
{
    return foresees(self, condition, outcome, MAX_DEPTH);
}

LLVMValueRef counting_fit(const counted_loop *self, LLVMValueRef room, int64_t step, LLVMValueRef rounds)
{
    LLVMValueRef steps = LLVMBuildUDiv(self->unit->builder, room, ir_int(self->unit, llabs(step)), "");
    return ir_intrinsic(self->unit, "llvm.umin", IR_VALUES(steps, rounds));
}

/* A value that nears its bound may go up to it. One that leaves it behind may go on until it would wrap. */
static LLVMValueRef room_of(compiler_unit *unit, LLVMValueRef moving, bool rises, LLVMValueRef bound,
                            relation sides)
{
    bool nears = rises ? sides.below : sides.above;
    LLVMValueRef last = ir_int(unit, (sides.is_signed ? INT32_MAX : UINT32_MAX) + (int64_t)!rises);
    if (nears)
        last = sides.equal ? bound : LLVMBuildAdd(unit->builder, bound, ir_int(unit, rises ? -1 : 1), "");
    return rises ? LLVMBuildSub(unit->builder, last, moving, "")
                 : LLVMBuildSub(unit->builder, moving, last, "");
}

LLVMValueRef counting_limit(const counted_loop *self, LLVMValueRef condition, bool outcome,
                            LLVMValueRef rounds)
{
    if (!loop_computes(self->forest, self->loop, condition))
        return rounds;
    LLVMValueRef first = LLVMGetOperand(condition, 0);
    LLVMValueRef second = second_part(condition, outcome);
    if (second)
        return counting_limit(self, first, outcome, counting_limit(self, second, outcome, rounds));
    second = LLVMGetOperand(condition, 1);
    relation sides = relation_of(condition, outcome);
    int64_t step = counting_step(self, first);
    if (step)
        return counting_fit(self, room_of(self->unit, first, step > 0, second, sides), step, rounds);
    step = counting_step(self, second);
    relation swapped = {sides.above, sides.equal, sides.below, sides.is_signed};
    return step ? counting_fit(self, room_of(self->unit, second, step > 0, first, swapped), step, rounds)
                : rounds;
}
