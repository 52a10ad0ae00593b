/*
 * After a round of a counted loop has passed its checks and moved its windows, it is known how many more
 * rounds will pass them too and stay inside those windows. These rounds are a strip. A copy of the body
 * without the checks runs them, and then the loop goes on. `for (; i < n; i++) sum += a[i]` becomes:
 *
 *     for (; i < n; i++) {
 *         check i against a.length, and move the window if it lacks a[i];
 *         sum += *p;
 *         rounds = the least of: the elements left in the window, n - 1 - i, a.length - 1 - i;
 *         repeat rounds times: sum += *++p;
 *         i += rounds;
 *     }
 *
 * Only the loop itself ever leaves or raises, so it does that in the right round. A copy that meets an exit
 * which could not be foreseen, such as `if (a[i] == key) break`, hands its round back to the loop, to be made
 * again. Hence no store may come before such an exit. A cheap body is also unrolled.
 */
#include "compiler/methods/dpu/strips.h"

#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/counting.h"
#include "vm/runtime.h"

/* Costs are about an instruction each. In a dearer body the checks are not worth more code. */
enum { MAX_COST = 64, MAX_UNROLLED_COST = 16, PRODUCT_COST = 10, UNROLLED_COPIES = 4 };
enum { MAX_BLOCKS = 32, MAX_VARIABLES = 12 };

/* What a round hands to the next: a phi of the header, or a window's pointer to the element last used. */
typedef struct {
    LLVMValueRef value;
    int64_t step; /* in bytes for a pointer */
    LLVMValueRef slot;
    const array_window *window;
} carried_value;

typedef struct {
    const access_block *block;
    bool is_certain; /* every whole round runs it */
    int staying;     /* if it ends in an exit that is foreseen, the successor that stays; else -1 */
    LLVMBasicBlockRef copy;
} body_block;

typedef struct {
    counted_loop counted;
    const window_frame *frame;
    const element_access *accesses;
    size_t access_count;
    body_block blocks[MAX_BLOCKS]; /* without the latch */
    size_t block_count;
    carried_value variables[MAX_VARIABLES], pointers[VM_MAX_WINDOWS];
    size_t variable_count;
    int cost;
    bool has_stored;
    table copies;
} stripping;

#define EACH_BLOCK(each, self) \
    for (body_block * (each) = (self)->blocks; (each) < (self)->blocks + (self)->block_count; (each)++)
#define EACH_VARIABLE(each, self)                                                                         \
    for (carried_value * (each) = (self)->variables; (each) < (self)->variables + (self)->variable_count; \
         (each)++)
#define EACH_POINTER(each, self)                                                                          \
    for (carried_value * (each) = (self)->pointers; (each) < (self)->pointers + VM_MAX_WINDOWS; (each)++) \
        if ((each)->value)

static bool holds(const stripping *self, const access_block *block)
{
    return loop_holds(self->counted.forest, self->counted.loop, block);
}

static const array_window *window_of(const stripping *self, LLVMValueRef instruction)
{
    for (size_t i = 0; i < self->access_count; i++)
        if (self->accesses[i].instruction == instruction)
            return self->accesses[i].window;
    return NULL;
}

/* A copy has pointers of its own. Assembly only keeps arrays alive, and a copy never collects. */
static bool is_left_out(LLVMValueRef instruction)
{
    if (LLVMIsAGetElementPtrInst(instruction))
        return window_is_reach(LLVMGetOperand(instruction, 0));
    return window_is_reach(instruction) ||
           (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)));
}

static int cost_of(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMBr:
    case LLVMICmp:
    case LLVMIntToPtr:
    case LLVMGetElementPtr:
        return 0;
    case LLVMMul:
        return PRODUCT_COST;
    case LLVMCall:
        return is_left_out(instruction) ? 0 : ir_is_real_call(instruction) ? MAX_COST : 2;
    case LLVMSwitch:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
        return MAX_COST;
    default:
        return 1;
    }
}

/* A window's pointer comes from an access that every round makes. */
static bool note_access(stripping *self, const body_block *block, LLVMValueRef instruction)
{
    const array_window *window = window_of(self, instruction);
    if (!window || self->pointers[window->number].value)
        return true;
    int64_t step = counting_step(&self->counted, window->index);
    if (!block->is_certain || step == COUNTING_UNKNOWN ||
        loop_computes(self->counted.forest, self->counted.loop, window->array))
        return false;
    self->pointers[window->number] = (carried_value){.value = ir_accessed_pointer(instruction),
                                                     .step = step * (1 << window->element_shift),
                                                     .window = window};
    return true;
}

static bool note_instruction(stripping *self, const body_block *block, LLVMValueRef instruction)
{
    self->cost += cost_of(instruction);
    self->has_stored |= LLVMIsAStoreInst(instruction) != NULL;
    if (block == self->blocks && LLVMIsAPHINode(instruction)) {
        if (self->variable_count == MAX_VARIABLES)
            return false;
        self->variables[self->variable_count++] =
            (carried_value){.value = instruction, .step = counting_step(&self->counted, instruction)};
    }
    return self->cost < MAX_COST && note_access(self, block, instruction);
}

static LLVMValueRef condition_of(const body_block *block)
{
    return LLVMGetCondition(LLVMGetBasicBlockTerminator(block->block->block));
}

static bool note_exit(stripping *self, body_block *block)
{
    access_block **next = block->block->successors;
    if (block->block->successor_count == 1 || holds(self, next[0]) == holds(self, next[1]))
        return true;
    bool outcome = holds(self, next[0]);
    if (block->is_certain && counting_foresees(&self->counted, condition_of(block), outcome))
        block->staying = !outcome;
    return block->staying >= 0 || !self->has_stored;
}

/* The body has no cycle, so every round runs a block that no edge leads past. */
static bool note_body(stripping *self)
{
    const ir_loop *loop = self->counted.loop;
    size_t furthest = 0;
    LOOP_EACH_BLOCK (each, self->counted.forest, loop) {
        if ((*each)->order == loop->last)
            break;
        if (self->block_count == MAX_BLOCKS)
            return false;
        body_block *block = &self->blocks[self->block_count++];
        *block = (body_block){.block = *each, .is_certain = furthest <= (*each)->order, .staying = -1};
        IR_EACH_INSTRUCTION (instruction, (*each)->block)
            if (!note_instruction(self, block, instruction))
                return false;
        for (size_t i = 0; i < (*each)->successor_count; i++) {
            const access_block *next = (*each)->successors[i];
            if (next->order <= (*each)->order)
                return false;
            if (holds(self, next) && next->order > furthest)
                furthest = next->order;
        }
        if (!note_exit(self, block))
            return false;
    }
    EACH_POINTER (pointer, self)
        if (pointer->step)
            return true;
    return false;
}

static LLVMValueRef count_rounds(stripping *self)
{
    const counted_loop *counted = &self->counted;
    LLVMValueRef rounds = ir_int(counted->unit, UINT32_MAX);
    EACH_POINTER (pointer, self) {
        if (pointer->step)
            rounds = counting_fit(counted, window_room(self->frame, pointer->window, pointer->step > 0),
                                  counting_step(counted, pointer->window->index), rounds);
    }
    EACH_BLOCK (block, self)
        if (block->staying >= 0)
            rounds = counting_limit(counted, condition_of(block), !block->staying, rounds);
    return rounds;
}

static LLVMValueRef copy_of(const stripping *self, LLVMValueRef value)
{
    LLVMValueRef copy = table_get(&self->copies, (const void *)&value, sizeof(LLVMValueRef));
    return copy ? copy : value;
}

static void set_copy(stripping *self, LLVMValueRef value, LLVMValueRef copy)
{
    unit_check_memory(self->counted.unit,
                      table_put(&self->copies, (const void *)&value, sizeof(LLVMValueRef), copy));
}

static body_block *body_block_of(stripping *self, LLVMBasicBlockRef original)
{
    EACH_BLOCK (block, self)
        if (block->block->block == original)
            return block;
    return NULL;
}

static LLVMValueRef load_carried(compiler_unit *unit, const carried_value *carried)
{
    return LLVMBuildLoad2(unit->builder, LLVMTypeOf(carried->value), carried->slot, "");
}

static LLVMValueRef next_value(const stripping *self, const carried_value *variable)
{
    return LLVMGetIncomingValue(variable->value, counting_way_back(&self->counted, variable->value));
}

static LLVMValueRef copy_phi(stripping *self, LLVMValueRef phi)
{
    LLVMValueRef copy = LLVMBuildPhi(self->counted.unit->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const body_block *from = body_block_of(self, LLVMGetIncomingBlock(phi, i));
        if (from)
            LLVMAddIncoming(copy, &(LLVMValueRef){copy_of(self, LLVMGetIncomingValue(phi, i))},
                            &(LLVMBasicBlockRef){from->copy}, 1);
    }
    return copy;
}

static LLVMValueRef copy_instruction(stripping *self, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, copy_of(self, LLVMGetOperand(copy, i)));
    const array_window *window = window_of(self, instruction);
    if (window)
        LLVMSetOperand(copy, LLVMIsAStoreInst(copy) ? 1 : 0,
                       load_carried(self->counted.unit, &self->pointers[window->number]));
    LLVMInsertIntoBuilder(self->counted.unit->builder, copy);
    return copy;
}

/* An edge to the latch ends the round, and an exit goes back to the loop by way of the latch. */
static LLVMBasicBlockRef copy_target(stripping *self, LLVMBasicBlockRef original, LLVMBasicBlockRef round_end)
{
    const body_block *block = body_block_of(self, original);
    return block ? block->copy : original == self->counted.latch ? round_end : self->counted.latch;
}

static void copy_branch(stripping *self, const body_block *block, LLVMBasicBlockRef round_end)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->block->block);
    access_block **next = block->block->successors;
    if (block->staying >= 0) {
        LLVMBuildBr(self->counted.unit->builder, copy_target(self, next[block->staying]->block, round_end));
        return;
    }
    LLVMValueRef copy = copy_instruction(self, branch);
    for (unsigned i = 0; i < block->block->successor_count; i++)
        LLVMSetSuccessor(copy, i, copy_target(self, next[i]->block, round_end));
}

static void copy_block(stripping *self, const body_block *block, LLVMBasicBlockRef round_end)
{
    ir_go_to(self->counted.unit, block->copy);
    IR_EACH_INSTRUCTION (instruction, block->block->block) {
        if (LLVMIsABranchInst(instruction))
            copy_branch(self, block, round_end);
        else if (LLVMIsAPHINode(instruction) && block != self->blocks)
            set_copy(self, instruction, copy_phi(self, instruction));
        else if (!LLVMIsAPHINode(instruction) && !is_left_out(instruction))
            set_copy(self, instruction, copy_instruction(self, instruction));
    }
}

static void copy_round(stripping *self)
{
    compiler_unit *unit = self->counted.unit;
    EACH_VARIABLE (variable, self)
        set_copy(self, variable->value, load_carried(unit, variable));
    EACH_POINTER (pointer, self)
        LLVMBuildStore(unit->builder, ir_offset(unit, load_carried(unit, pointer), pointer->step),
                       pointer->slot);
    EACH_BLOCK (block, self)
        block->copy = ir_new_block(unit);
    LLVMBasicBlockRef round_end = ir_new_block(unit);
    LLVMBuildBr(unit->builder, self->blocks[0].copy);
    EACH_BLOCK (block, self)
        copy_block(self, block, round_end);
    ir_go_to(unit, round_end);
    EACH_VARIABLE (variable, self)
        LLVMBuildStore(unit->builder, copy_of(self, next_value(self, variable)), variable->slot);
}

/* `rounds` is a multiple of `copies`. */
static void add_strip(stripping *self, LLVMValueRef rounds, int copies)
{
    compiler_unit *unit = self->counted.unit;
    LLVMBasicBlockRef done = ir_new_block(unit);
    ir_branch_rarely_if(unit, ir_compare(unit, LLVMIntEQ, rounds, 0), done);
    ir_merge left = ir_merge_new(unit, unit->int_type);
    LLVMValueRef before = ir_merge_finish(unit, &left, rounds);
    for (int i = 0; i < copies; i++)
        copy_round(self);
    LLVMValueRef after = LLVMBuildSub(unit->builder, before, ir_int(unit, copies), "");
    ir_merge_add_if(unit, &left, ir_compare(unit, LLVMIntNE, after, 0), after);
    LLVMBuildBr(unit->builder, done);
    ir_go_to(unit, done);
}

static void carry(compiler_unit *unit, carried_value *carried, LLVMValueRef first)
{
    carried->slot = ir_frame_slot(unit, LLVMTypeOf(first));
    LLVMBuildStore(unit->builder, first, carried->slot);
}

/* Counters get their last values by a sum, so that the copies need not count unless they use them. */
static void finish_counters(stripping *self, LLVMValueRef rounds)
{
    LLVMBuilderRef builder = self->counted.unit->builder;
    EACH_VARIABLE (variable, self) {
        if (variable->step == COUNTING_UNKNOWN)
            continue;
        LLVMValueRef gain = LLVMBuildMul(builder, rounds, ir_int(self->counted.unit, variable->step), "");
        LLVMBuildStore(builder, LLVMBuildAdd(builder, next_value(self, variable), gain, ""), variable->slot);
    }
}

static void build(stripping *self)
{
    compiler_unit *unit = self->counted.unit;
    LLVMBasicBlockRef latch = self->counted.latch;
    LLVMBasicBlockRef start = LLVMInsertBasicBlockInContext(unit->context, latch, "");
    ir_go_to(unit, start);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    EACH_VARIABLE (variable, self)
        carry(unit, variable, next_value(self, variable));
    EACH_POINTER (pointer, self)
        carry(unit, pointer, pointer->value);
    LLVMValueRef rounds = count_rounds(self);
    LLVMValueRef single = rounds;
    if (self->cost <= MAX_UNROLLED_COST) {
        single = LLVMBuildAnd(unit->builder, rounds, ir_int(unit, UNROLLED_COPIES - 1), "");
        add_strip(self, LLVMBuildSub(unit->builder, rounds, single, ""), UNROLLED_COPIES);
    }
    add_strip(self, single, 1);
    finish_counters(self, rounds);
    LLVMBuildBr(unit->builder, latch);

    const access_block *last = self->blocks[self->block_count - 1].block;
    for (unsigned i = 0; i < last->successor_count; i++)
        if (last->successors[i]->block == latch)
            LLVMSetSuccessor(LLVMGetBasicBlockTerminator(last->block), i, start);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(latch));
    EACH_VARIABLE (variable, self)
        LLVMSetOperand(variable->value, counting_way_back(&self->counted, variable->value),
                       load_carried(unit, variable));
}

/* Splitting critical edges has given a rotated loop a latch that holds nothing but its jump. */
static bool is_bare_latch(const access_block *block)
{
    return block->predecessor_count == 1 && block->successor_count == 1 &&
           LLVMIsABranchInst(LLVMGetFirstInstruction(block->block));
}

void strips_add(const window_frame *frame, const loop_forest *forest, const ir_loop *loop,
                const element_access *accesses, size_t access_count)
{
    const access_block *latch = forest->graph.blocks[loop->last];
    stripping self = {.counted = {frame->unit, forest, loop, latch->block},
                      .frame = frame,
                      .accesses = accesses,
                      .access_count = access_count};
    if (is_bare_latch(latch) && latch->successors[0] == loop->header && note_body(&self))
        build(&self);
    table_release(&self.copies);
}
