/*
 * Finds loops, and guesses how far values move in a round, which is one iteration.
 *
 * Blocks are in reverse postorder, so an edge to a block that is not later goes back to a loop's header. The
 * loop's body is all that leads to such an edge without passing the header. A cycle with a second way in is
 * not taken as a loop.
 *
 * A stride is traced through the instructions that compute a value. If i goes up by 1 or 2, the address of
 * `ints[i + 5]` has a stride of 8 bytes, and that of `ints[index[i]]` is erratic. Strides only choose which
 * accesses get windows, so a wrong one costs only time. counting.c has the exact steps.
 */
#include "compiler/methods/dpu/loops.h"

#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 10, MAX_STEPS = 200, MAX_SHIFT = 20 };

/*
 * Lists the blocks from which a later one comes back to the header, after the header itself. Gives 0 if there
 * are none, or if one of them has another way in.
 */
static size_t list_body(access_block *header, access_block **body)
{
    size_t count = 1;
    bool comes_back = false;
    body[0] = header;
    header->visit = header->order + 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < body[i]->predecessor_count; k++) {
            access_block *before = body[i]->predecessors[k];
            if (before->order < header->order && i)
                return 0;
            comes_back |= before->order >= header->order;
            if (before->order > header->order && before->visit != header->visit) {
                before->visit = header->visit;
                body[count++] = before;
            }
        }
    }
    return comes_back ? count : 0;
}

bool loop_forest_find(compiler_unit *unit, LLVMValueRef function, loop_forest *out)
{
    *out = (loop_forest){0};
    if (!accesses_find_blocks(unit, function, &out->graph))
        return false;
    access_block **body = UNIT_NEW(unit, access_block *, out->graph.block_count);
    out->innermost = UNIT_NEW(unit, ir_loop *, out->graph.block_count);
    for (size_t i = 0; i < out->graph.block_count && !unit_failed(unit); i++) {
        access_block *block = out->graph.blocks[i];
        unit_check_memory(
            unit, table_put(&out->block_of, (const void *)&block->block, sizeof(LLVMBasicBlockRef), block));
        size_t count = list_body(block, body);
        ir_loop *loop = count ? UNIT_NEW(unit, ir_loop, 1) : NULL;
        if (!loop)
            continue;
        *loop = (ir_loop){block, i, out->innermost[i]};
        while (count--) {
            out->innermost[body[count]->order] = loop;
            if (body[count]->order > loop->last)
                loop->last = body[count]->order;
        }
    }
    return !unit_failed(unit);
}

void loop_forest_release(loop_forest *self)
{
    table_release(&self->block_of);
}

bool loop_holds(const loop_forest *self, const ir_loop *loop, const access_block *block)
{
    const ir_loop *each = block ? self->innermost[block->order] : NULL;
    while (each && each != loop)
        each = each->outer;
    return each;
}

static bool holds_block(const loop_forest *self, const ir_loop *loop, LLVMBasicBlockRef block)
{
    return loop_holds(self, loop,
                      table_get(&self->block_of, (const void *)&block, sizeof(LLVMBasicBlockRef)));
}

bool loop_computes(const loop_forest *self, const ir_loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && holds_block(self, loop, LLVMGetInstructionParent(value));
}

typedef struct {
    const loop_forest *forest;
    const ir_loop *loop;
    int steps_left;
} tracer;

static int64_t bounded(int64_t number)
{
    return number <= -LOOP_ERRATIC || number >= LOOP_ERRATIC ? LOOP_ERRATIC : number < 0 ? -number : number;
}

static int64_t larger(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

/* The most that the value can be, if it is a constant or a truth value. */
static int64_t size_of(LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value))
        return bounded(LLVMConstIntGetSExtValue(value));
    bool is_widened = LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
    return is_widened && LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) == 1 ? 1 : LOOP_ERRATIC;
}

/* How far the value is from what the header's phi was at the start of the round. */
static int64_t distance(tracer *self, LLVMValueRef value, LLVMValueRef phi, int depth)
{
    if (value == phi)
        return 0;
    if (!depth || self->steps_left-- <= 0 || !loop_computes(self->forest, self->loop, value))
        return LOOP_ERRATIC;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr)
        return bounded(distance(self, LLVMGetOperand(value, 0), phi, depth - 1) +
                       size_of(LLVMGetOperand(value, 1)));
    if (opcode != LLVMPHI && opcode != LLVMSelect)
        return LOOP_ERRATIC;
    int64_t most = 0;
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++)
        most = larger(most, distance(self, LLVMGetOperand(value, i), phi, depth - 1));
    return most;
}

static int64_t stride_of_phi(tracer *self, LLVMValueRef phi)
{
    if (LLVMGetInstructionParent(phi) != self->loop->header->block)
        return LOOP_ERRATIC;
    int64_t most = 0;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (holds_block(self->forest, self->loop, LLVMGetIncomingBlock(phi, i)))
            most = larger(most, distance(self, LLVMGetIncomingValue(phi, i), phi, MAX_DEPTH));
    return most;
}

static int64_t shifted(int64_t stride, int64_t count)
{
    return count >= 0 && count < MAX_SHIFT ? bounded(stride << count) : LOOP_ERRATIC;
}

/* What is loaded from a steady address, or computed from steady values, is taken to be steady. */
static int64_t stride_of(tracer *self, LLVMValueRef value, int depth)
{
    if (!loop_computes(self->forest, self->loop, value))
        return 0;
    if (!depth || self->steps_left-- <= 0 || ir_is_real_call(value))
        return LOOP_ERRATIC;
    if (LLVMIsAPHINode(value))
        return stride_of_phi(self, value);
    int count = LLVMGetNumOperands(value);
    LLVMValueRef last = count ? LLVMGetOperand(value, count - 1) : NULL;
    int64_t first = count ? stride_of(self, LLVMGetOperand(value, 0), depth - 1) : 0;
    int64_t rest = 0;
    for (int i = 1; i < count; i++)
        rest += stride_of(self, LLVMGetOperand(value, i), depth - 1);
    if (!(first + rest) || first >= LOOP_ERRATIC || rest >= LOOP_ERRATIC)
        return bounded(first + rest);

    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMGetElementPtr:
        return bounded(first + rest * ir_step_bytes(value));
    case LLVMMul:
        return rest ? LOOP_ERRATIC : bounded(first * size_of(last));
    case LLVMShl:
        return shifted(first, size_of(last));
    case LLVMAnd:
    case LLVMAShr:
    case LLVMLShr:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:
        return rest ? LOOP_ERRATIC : first;
    case LLVMXor:
        return size_of(last) == 1 ? first : LOOP_ERRATIC;
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
        return bounded(first + rest);
    default:
        return LOOP_ERRATIC;
    }
}

int64_t loop_stride(const loop_forest *self, const ir_loop *loop, LLVMValueRef value)
{
    return stride_of(&(tracer){self, loop, MAX_STEPS}, value, MAX_DEPTH);
}
