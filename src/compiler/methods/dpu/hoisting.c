/*
 * Moves the heap loads that give the same value in each round out of a DPU's loops over arrays. In
 *
 *     for (int j = 0; j < n; j++) sum += this.rows[i][j];
 *
 * `this.rows`, `rows[i]` and both lengths cost a DMA in each round. LLVM leaves such a load behind the checks
 * that guard it, since it might fault. But a DPU may read any address in MRAM. So the load moves in front of
 * the loop and the checks stay where they are: if one of them fails, nothing has used the value.
 *
 * A load moves only if its address does not change in the loop, and nothing in the loop may write its alias
 * set. A value that was loaded early may be garbage, so an address that is made from it, or from an unchecked
 * index, is first clamped to MRAM.
 */
#include "compiler/methods/dpu/hoisting.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/loops.h"
#include "compiler/methods/dpu/marks.h"
#include "vm/dpu/hardware.h"
#include "vm/protocol.h"

enum { MAX_STORES = 32, WRITES_OTHER_MEMORY = 0x20 };

typedef struct {
    compiler_unit *unit;
    const loop_forest *forest;
    const ir_loop *loop;
    table *guesses;                  /* loads that were moved: what they give may be no reference */
    LLVMValueRef stored[MAX_STORES]; /* alias sets */
    size_t stored_count;
    bool has_elements;
} hoisting;

static bool is_in_heap(LLVMValueRef instruction)
{
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    return pointer && LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static bool may_write_heap(LLVMValueRef call)
{
    LLVMAttributeRef memory = LLVMGetCallSiteEnumAttribute(
        call, LLVMAttributeFunctionIndex, LLVMGetEnumAttributeKindForName("memory", strlen("memory")));
    return !memory || LLVMGetEnumAttributeValue(memory) & WRITES_OTHER_MEMORY;
}

/* False if the instruction may write anywhere. */
static bool note_writes(hoisting *self, LLVMValueRef instruction)
{
    self->has_elements |= heap_is_element_access(instruction);
    if (ir_is_real_call(instruction))
        return !may_write_heap(instruction);
    if (!LLVMIsAStoreInst(instruction) || !is_in_heap(instruction))
        return true;
    LLVMValueRef alias_set = heap_alias_set_of(self->unit, instruction);
    if (!alias_set || self->stored_count == MAX_STORES)
        return false;
    self->stored[self->stored_count++] = alias_set;
    return true;
}

static bool is_steady_load(const hoisting *self, LLVMValueRef load)
{
    LLVMValueRef alias_set = is_in_heap(load) ? heap_alias_set_of(self->unit, load) : NULL;
    if (!alias_set ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(load, 0))) >= HEAP_FIELD_SPACE + VM_GUARD_BYTES)
        return false;
    for (size_t i = 0; i < self->stored_count; i++)
        if (self->stored[i] == alias_set)
            return false;
    return true;
}

/* An early check of a write at worst makes a call run alone that need not. */
static bool may_move(const hoisting *self, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (loop_computes(self->forest, self->loop, LLVMGetOperand(instruction, i)))
            return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad)
        return is_steady_load(self, instruction);
    return ir_is_call_of(instruction, HEAP_WRITING) || opcode == LLVMIntToPtr ||
           opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
           opcode == LLVMShl;
}

static bool is_guess(const hoisting *self, LLVMValueRef value)
{
    return table_get(self->guesses, (const void *)&value, sizeof(LLVMValueRef));
}

/* An index may be out of bounds, and a guess may come from null or from an object of another class. */
static void keep_inside_mram(const hoisting *self, LLVMValueRef load)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    bool is_element = heap_is_element_access(load);
    if (!is_element && LLVMIsAIntToPtrInst(pointer) && !is_guess(self, LLVMGetOperand(pointer, 0)))
        return;
    LLVMValueRef address =
        LLVMBuildFreeze(unit->builder, LLVMBuildPtrToInt(unit->builder, pointer, unit->int_type, ""), "");
    LLVMValueRef inside =
        ir_intrinsic(unit, "llvm.umin", IR_VALUES(address, ir_int(unit, DPU_MRAM_BYTES - VM_GUARD_BYTES)));
    LLVMSetOperand(load, 0, LLVMBuildIntToPtr(unit->builder, inside, LLVMTypeOf(pointer), ""));
}

static void move(hoisting *self, LLVMValueRef instruction, LLVMValueRef before)
{
    compiler_unit *unit = self->unit;
    LLVMPositionBuilderBefore(unit->builder, before);
    if (LLVMIsALoadInst(instruction) && !is_guess(self, instruction)) {
        keep_inside_mram(self, instruction);
        ir_set_metadata(unit, instruction, "range", NULL);
        unit_check_memory(
            unit, table_put(self->guesses, (const void *)&instruction, sizeof(LLVMValueRef), instruction));
    }
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(unit->builder, instruction);
}

/* The end of the one block that enters the loop, or NULL. */
static LLVMValueRef find_way_in(const hoisting *self)
{
    const access_block *header = self->loop->header;
    const access_block *first = header->predecessors[0];
    bool is_only = first->order < header->order && header->predecessors[1]->order >= header->order;
    return is_only ? LLVMGetBasicBlockTerminator(first->block) : NULL;
}

static void hoist_from(hoisting *self)
{
    LLVMValueRef way_in = find_way_in(self);
    LOOP_EACH_BLOCK (block, self->forest, self->loop)
        IR_EACH_INSTRUCTION (instruction, (*block)->block)
            if (!note_writes(self, instruction))
                return;
    if (!way_in || !self->has_elements)
        return;
    LOOP_EACH_BLOCK (block, self->forest, self->loop) {
        for (LLVMValueRef each = LLVMGetFirstInstruction((*block)->block), next; each; each = next) {
            next = LLVMGetNextInstruction(each);
            if (may_move(self, each))
                move(self, each, way_in);
        }
    }
}

/* Inner loops come first, so that what leaves one can leave the next. */
void pass_hoist_loads(compiler_unit *unit, LLVMValueRef function)
{
    loop_forest forest;
    table guesses = {0};
    for (size_t i = loop_forest_find(unit, function, &forest) ? forest.graph.block_count : 0; i-- > 0;) {
        const ir_loop *loop = forest.innermost[i];
        if (loop && loop->header->order == i)
            hoist_from(&(hoisting){.unit = unit, .forest = &forest, .loop = loop, .guesses = &guesses});
    }
    table_release(&guesses);
    loop_forest_release(&forest);
}
