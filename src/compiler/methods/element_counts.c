/*
 * Each block adds its bytes to a register, and the function adds that to the worker's count as it returns. A
 * worker that stops in between takes its iterations back, so their bytes are not missed. The optimiser turns
 * some loops over elements into copies that no longer say what they read, so all such copies count.
 */
#include "compiler/methods/element_counts.h"

#include <llvm-c/Target.h>

#include "compiler/ir/ir.h"
#include "compiler/methods/runtime.h"
#include "compiler/methods/stored_elements.h"
#include "vm/cpu/loop_protocol.h"

typedef struct {
    compiler_unit *unit;
    LLVMValueRef sum; /* NULL until there is something to add */
} element_count;

static void add_before(element_count *self, LLVMValueRef instruction, LLVMValueRef bytes)
{
    compiler_unit *unit = self->unit;
    LLVMBuilderRef builder = unit->builder;
    if (!self->sum) {
        LLVMPositionBuilderBefore(builder, instruction);
        self->sum = ir_frame_slot(unit, unit->long_type);
        LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(self->sum));
        LLVMBuildStore(builder, LLVMConstNull(unit->long_type), self->sum);
    }
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef before = LLVMBuildLoad2(builder, unit->long_type, self->sum, "");
    bytes = LLVMBuildZExtOrBitCast(builder, bytes, unit->long_type, "");
    LLVMBuildStore(builder, LLVMBuildAdd(builder, before, bytes, ""), self->sum);
}

/* A masked load or store is a call, whose result or first argument has the elements. */
static uint64_t accessed_bytes(const compiler_unit *unit, LLVMValueRef access)
{
    LLVMTypeRef type = LLVMTypeOf(access);
    if (type == unit->void_type)
        type = LLVMTypeOf(LLVMGetOperand(access, 0));
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), type);
}

static void count_block(element_count *self, LLVMBasicBlockRef block)
{
    uint64_t bytes = 0;
    IR_EACH_INSTRUCTION (instruction, block) {
        bool is_access = stored_is_access(self->unit, instruction);
        if (LLVMIsAMemCpyInst(instruction) || LLVMIsAMemMoveInst(instruction) ||
            (is_access && LLVMIsAMemSetInst(instruction)))
            add_before(self, instruction, LLVMGetOperand(instruction, 2));
        else if (is_access)
            bytes += accessed_bytes(self->unit, instruction);
    }
    if (bytes)
        add_before(self, LLVMGetBasicBlockTerminator(block), ir_bits(self->unit, JAVA_LONG, bytes));
}

static void hand_over_at_return(void *context, LLVMValueRef instruction)
{
    const element_count *self = context;
    compiler_unit *unit = self->unit;
    if (!LLVMIsAReturnInst(instruction))
        return;
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMValueRef total = ir_offset(unit, runtime_symbol(unit, "vm_memory"), VM_LOOP_TOUCHED);
    LLVMValueRef own = LLVMBuildLoad2(unit->builder, unit->long_type, self->sum, "");
    ir_store_volatile(
        unit, LLVMBuildAdd(unit->builder, ir_load_volatile(unit, unit->long_type, total), own, ""), total);
}

void pass_count_elements(compiler_unit *unit, LLVMValueRef function)
{
    element_count self = {unit, NULL};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        count_block(&self, block);
    if (self.sum)
        ir_visit(function, hand_over_at_return, &self);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}
