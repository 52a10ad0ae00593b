/* Comparisons, conditional jumps and switches. */
#include "bytecode/analysis/flow.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/instructions.h"

/* In the order of ifeq to ifle. */
static const LLVMIntPredicate integer_tests[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT,
                                                 LLVMIntSGE, LLVMIntSGT, LLVMIntSLE};
enum { LESS = BC_IFLT - BC_IFEQ, GREATER = BC_IFGT - BC_IFEQ, TESTS = BC_IF_ICMPEQ - BC_IFEQ };

static void branch(frame *self, LLVMValueRef condition)
{
    LLVMBasicBlockRef taken = frame_edge(self, self->instruction.target);
    LLVMBasicBlockRef not_taken = frame_edge(self, self->instruction.next);
    LLVMBuildCondBr(self->unit->builder, condition, taken, not_taken);
}

/* Whether the result of the comparison would pass the test. NaN counts as less, or with fcmpg as greater. */
static LLVMValueRef passes(compiler_unit *unit, java_opcode comparison, unsigned test, LLVMValueRef left,
                           LLVMValueRef right)
{
    static const LLVMRealPredicate real_tests[][TESTS] = {
        {LLVMRealOEQ, LLVMRealUNE, LLVMRealULT, LLVMRealOGE, LLVMRealOGT, LLVMRealULE},
        {LLVMRealOEQ, LLVMRealUNE, LLVMRealOLT, LLVMRealUGE, LLVMRealUGT, LLVMRealOLE},
    };
    if (comparison == BC_LCMP)
        return LLVMBuildICmp(unit->builder, integer_tests[test], left, right, "");
    return LLVMBuildFCmp(unit->builder, real_tests[(comparison - BC_FCMPL) % 2][test], left, right, "");
}

/* Moves on to the next instruction if that is an if on the result, and nothing else jumps there. */
static bool take_following_if(frame *self)
{
    uint32_t offset = self->instruction.next;
    if (offset >= self->method->code_bytes || (self->function->marks[offset] & FLOW_STARTS_BLOCK))
        return false;
    java_instruction next = java_decode(self->method, offset);
    if (next.opcode < BC_IFEQ || next.opcode > BC_IFLE)
        return false;
    self->instruction = next;
    return true;
}

void translate_comparison(frame *self)
{
    compiler_unit *unit = self->unit;
    java_opcode comparison = self->instruction.opcode;
    java_kind kind = (java_kind) "JFFDD"[comparison - BC_LCMP];
    LLVMValueRef right = frame_pop(self, kind);
    LLVMValueRef left = frame_pop(self, kind);
    if (take_following_if(self)) {
        branch(self, passes(unit, comparison, self->instruction.opcode - BC_IFEQ, left, right));
        return;
    }
    LLVMValueRef greater =
        LLVMBuildZExt(unit->builder, passes(unit, comparison, GREATER, left, right), unit->int_type, "");
    frame_push(self, LLVMBuildSelect(unit->builder, passes(unit, comparison, LESS, left, right),
                                     ir_int(unit, -1), greater, ""));
}

void translate_if(frame *self)
{
    java_opcode opcode = self->instruction.opcode;
    unsigned test = opcode >= BC_IFNULL ? opcode - BC_IFNULL : (opcode - BC_IFEQ) % TESTS;
    LLVMValueRef right =
        java_opcodes[opcode].taken_words == 2 ? frame_pop(self, JAVA_INT) : ir_int(self->unit, 0);
    LLVMValueRef left = frame_pop(self, JAVA_INT);
    branch(self, LLVMBuildICmp(self->unit->builder, integer_tests[test], left, right, ""));
}

/* The switch is built apart and put in last, since each edge saves the operands before it. */
static LLVMValueRef begin_switch(frame *self, LLVMValueRef value, LLVMBasicBlockRef otherwise)
{
    LLVMValueRef instruction = LLVMBuildSwitch(self->unit->builder, value, otherwise, 0);
    LLVMInstructionRemoveFromParent(instruction);
    return instruction;
}

void translate_switch(frame *self)
{
    LLVMValueRef value = frame_pop(self, JAVA_INT);
    LLVMValueRef instruction = begin_switch(self, value, frame_edge(self, self->instruction.target));
    for (uint32_t i = 0; i < self->instruction.case_count; i++) {
        int32_t key;
        uint32_t target;
        java_switch_case(self->method, &self->instruction, i, &key, &target);
        if (target != self->instruction.target)
            LLVMAddCase(instruction, ir_int(self->unit, key), frame_edge(self, target));
    }
    LLVMInsertIntoBuilder(self->unit->builder, instruction);
}

/* A return address is the offset after a jsr. */
void translate_subroutine_return(frame *self)
{
    compiler_unit *unit = self->unit;
    LLVMBasicBlockRef nowhere = ir_new_block(unit);
    LLVMValueRef instruction =
        begin_switch(self, frame_load(self, self->instruction.index, JAVA_INT).value, nowhere);
    for (uint32_t offset = 0; offset < self->method->code_bytes;) {
        java_instruction other = java_decode(self->method, offset);
        offset = other.next;
        if (other.opcode == BC_JSR)
            LLVMAddCase(instruction, ir_int(unit, offset), frame_edge(self, offset));
    }
    LLVMInsertIntoBuilder(unit->builder, instruction);
    ir_go_to(unit, nowhere);
    LLVMBuildUnreachable(unit->builder);
}
