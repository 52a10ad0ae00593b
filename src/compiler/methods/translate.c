/*
 * Translates one method, a basic block at a time. The frame (frame.h) holds an LLVM value for each operand,
 * so `iload_1; iload_2; iadd` leaves two loads of slots and one add. A block is translated only once
 * something jumps to it. Each of Java's checks is an explicit branch to a call that raises, and LLVM drops
 * those that it can prove needless. A table gives the function for each family of opcodes.
 *
 * A method's call of itself whose result it only returns becomes a jump to its start, so a recursive search
 * of a tree runs as a loop. Such jumps are counted, so that endless recursion still ends in a
 * StackOverflowError.
 */
#include "compiler/methods/translate.h"

#include "bytecode/analysis/flow.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/functions.h"
#include "compiler/methods/handlers.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/instructions.h"
#include "compiler/methods/linking.h"

/* Tail calls take no stack, so they are counted: endless recursion must still end. */
enum { MAX_TAIL_CALLS = 1 << 20, UNROLLED_BYTES = 100, UNROLLED_COPIES = 4 };

static void translate_return(frame *self)
{
    java_kind kind = self->method->result;
    LLVMValueRef result = kind == JAVA_VOID ? NULL : frame_pop(self, kind);
    handlers_leave(self);
    function_return(self->unit, kind, result);
}

static void translate_increment(frame *self)
{
    LLVMValueRef value = frame_load(self, self->instruction.index, JAVA_INT).value;
    LLVMValueRef step = ir_int(self->unit, self->instruction.value);
    frame_store(self, self->instruction.index, LLVMBuildAdd(self->unit->builder, value, step, ""));
}

static void translate_jump(frame *self)
{
    if (self->instruction.opcode == BC_JSR)
        frame_push(self, ir_int(self->unit, self->instruction.next));
    LLVMBuildBr(self->unit->builder, frame_edge(self, self->instruction.target));
}

static void translate_small_constant(frame *self)
{
    compiler_unit *unit = self->unit;
    java_opcode opcode = self->instruction.opcode;
    if (opcode == BC_ACONST_NULL)
        frame_push(self, ir_int(unit, 0));
    else if (opcode == BC_SIPUSH)
        frame_push(self, ir_int(unit, self->instruction.value));
    else if (opcode <= BC_LCONST_1)
        frame_push(self, ir_bits(unit, JAVA_LONG, opcode - BC_LCONST_0));
    else if (opcode <= BC_FCONST_2)
        frame_push(self, LLVMConstReal(ir_type(unit, JAVA_FLOAT), opcode - BC_FCONST_0));
    else
        frame_push(self, LLVMConstReal(ir_type(unit, JAVA_DOUBLE), opcode - BC_DCONST_0));
}

static void translate_load(frame *self)
{
    java_kind kind = java_family_kind(self->instruction.opcode - BC_ILOAD);
    frame_push_operand(self, frame_load(self, self->instruction.index, kind));
}

static void translate_store(frame *self)
{
    stack_operand item = frame_pop_operand(self, java_family_kind(self->instruction.opcode - BC_ISTORE));
    frame_store(self, self->instruction.index, item.value);
    self->likely[self->instruction.index] = item.likely;
}

static void translate_length(frame *self)
{
    frame_push(self, heap_length(self->unit, frame_pop_object(self).value));
}

static void translate_throw(frame *self)
{
    LLVMValueRef throwable = frame_pop_object(self).value;
    runtime_raise(self->unit, "vm_throw", &throwable, 1);
}

/* Calls that may write never run side by side on a device, so there is nothing to lock. */
static void translate_monitor(frame *self)
{
    if (self->method->owner->is_platform || link_may_synchronise(self, "it takes a lock"))
        frame_pop_object(self);
}

typedef struct {
    java_opcode last; /* the family starts after the one before it */
    bool may_call;
    void (*translate)(frame *self);
} family;

static const family families[] = {
    {BC_NOP, false, NULL},
    {BC_SIPUSH, false, translate_small_constant},
    {BC_LDC2_W, true, translate_constant},
    {BC_ALOAD_3, false, translate_load},
    {BC_SALOAD, true, translate_element_load},
    {BC_ASTORE_3, false, translate_store},
    {BC_SASTORE, true, translate_element_store},
    {BC_SWAP, false, frame_shuffle},
    {BC_DMUL, false, translate_arithmetic},
    {BC_DREM, true, translate_arithmetic},
    {BC_LXOR, false, translate_arithmetic},
    {BC_IINC, false, translate_increment},
    {BC_I2S, false, translate_conversion},
    {BC_DCMPG, false, translate_comparison},
    {BC_IF_ACMPNE, false, translate_if},
    {BC_JSR, false, translate_jump},
    {BC_RET, false, translate_subroutine_return},
    {BC_LOOKUPSWITCH, false, translate_switch},
    {BC_RETURN, false, translate_return},
    {BC_PUTFIELD, true, translate_field},
    {BC_INVOKEDYNAMIC, true, translate_call},
    {BC_NEW, true, translate_new},
    {BC_ANEWARRAY, true, translate_new_array},
    {BC_ARRAYLENGTH, true, translate_length},
    {BC_ATHROW, true, translate_throw},
    {BC_INSTANCEOF, true, translate_cast},
    {BC_MONITOREXIT, true, translate_monitor},
    {BC_MULTIANEWARRAY, true, translate_new_array},
    {JAVA_OPCODE_COUNT, false, translate_if},
};

static void translate_instruction(frame *self, uint32_t offset)
{
    self->instruction = java_decode(self->method, offset);
    method_unit_of(self->unit)->is_cold = flow_is_cold(self->function->marks[offset]);
    const family *kind = families;
    while (self->instruction.opcode > kind->last)
        kind++;
    /* A DPU's listing and profile give the line of all but what only moves values, and leaves no code. */
    if (kind->may_call || (self->unit->for_dpu && self->instruction.opcode > BC_SWAP))
        function_set_place(self->unit, self->method, offset);
    if (kind->translate)
        kind->translate(self);
}

static void translate_block(frame *self, uint32_t offset)
{
    compiler_unit *unit = self->unit;
    if (offset == 0 && self->method->access & JAVA_SYNCHRONIZED && !self->method->owner->is_platform) {
        function_set_place(unit, self->method, 0);
        if (!link_may_synchronise(self, "it takes a lock"))
            return;
    }
    do {
        translate_instruction(self, offset);
        if (unit_failed(unit) || LLVMGetBasicBlockTerminator(ir_here(unit)))
            return;
        offset = self->instruction.next;
    } while (offset < self->method->code_bytes && !(self->function->marks[offset] & FLOW_STARTS_BLOCK));
    LLVMBuildBr(unit->builder, frame_edge(self, offset));
}

/*
 * Tail calls are counted, and in a short method that is a good share of the work. Only one copy need count.
 */
static void ask_for_unrolling(compiler_unit *unit, LLVMValueRef jump)
{
    method_unit *methods = method_unit_of(unit);
    if (!methods->unrolled_loop)
        methods->unrolled_loop = ir_loop_hint(unit, "llvm.loop.unroll.count", UNROLLED_COPIES);
    ir_set_metadata(unit, jump, "llvm.loop", methods->unrolled_loop);
}

static void count_tail_call(frame *self, LLVMValueRef calls_left)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef before = LLVMBuildLoad2(unit->builder, unit->int_type, calls_left, "");
    LLVMValueRef left = LLVMBuildSub(unit->builder, before, ir_int(unit, 1), "");
    LLVMBuildStore(unit->builder, left, calls_left);
    function_set_place(unit, self->method, 0);
    runtime_raise_if(unit, ir_compare(unit, LLVMIntEQ, left, 0), "vm_raise_stack_overflow", NULL, 0);
    if (unit->for_dpu && self->method->code_bytes <= UNROLLED_BYTES && !self->method->owner->is_platform)
        ask_for_unrolling(unit, LLVMGetBasicBlockTerminator(self->restart));
}

void translate_bytecode(compiler_unit *unit, const unit_function *function)
{
    frame self;
    if (!frame_create(unit, function, &self))
        return;
    function_begin(unit, function->value);
    LLVMValueRef parameters[FUNCTION_MAX_PARAMETERS];
    function_parameters(unit, self.method, parameters);
    frame_store_parameters(&self, parameters);
    LLVMValueRef calls_left = ir_frame_slot(unit, unit->int_type);
    LLVMBuildStore(unit->builder, ir_int(unit, MAX_TAIL_CALLS), calls_left);
    LLVMBasicBlockRef caught = handlers_enter(&self);
    LLVMBasicBlockRef first = frame_edge(&self, 0);
    self.restart = ir_new_block(unit);
    LLVMBuildBr(unit->builder, first);

    for (uint32_t offset; frame_next_block(&self, &offset);)
        translate_block(&self, offset);

    ir_go_to(unit, self.restart);
    if (self.is_restarted)
        count_tail_call(&self, calls_left);
    LLVMBuildBr(unit->builder, first);
    handlers_finish(&self, caught);
}
