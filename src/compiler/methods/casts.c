/* checkcast and instanceof. */
#include "bytecode/classfile/members.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/instructions.h"
#include "compiler/methods/linking.h"
#include "compiler/methods/subtypes.h"

static void check_cast(compiler_unit *unit, stack_operand object, java_class *wanted)
{
    ir_merge passed = ir_merge_new(unit, unit->void_type);
    if (object.likely &&
        java_is_subtype(object.likely->class, wanted)) /* Only a cpu has examples; null has class 0. */
        ir_branch_mostly_if(
            unit, ir_compare(unit, LLVMIntEQ, heap_class(unit, object.value), object.likely->class->number),
            passed.block);
    ir_branch_if(unit, ir_compare(unit, LLVMIntEQ, object.value, 0), passed.block);
    LLVMValueRef number = heap_class(unit, object.value);
    runtime_raise_if(unit, LLVMBuildNot(unit->builder, subtype_test(unit, number, wanted), ""),
                     "vm_raise_cast", IR_VALUES(number, ir_int(unit, wanted->number)));
    ir_merge_finish(unit, &passed, NULL);
}

static LLVMValueRef is_instance(compiler_unit *unit, stack_operand object, java_class *wanted)
{
    ir_merge result = ir_merge_new(unit, unit->int_type);
    ir_merge_add_if(unit, &result, ir_compare(unit, LLVMIntEQ, object.value, 0), ir_int(unit, 0));
    LLVMValueRef test = subtype_test(unit, heap_class(unit, object.value), wanted);
    return ir_merge_finish(unit, &result, LLVMBuildZExt(unit->builder, test, unit->int_type, ""));
}

void translate_cast(frame *self)
{
    java_class *wanted = link_class(self);
    if (!wanted)
        return;
    stack_operand object = frame_pop_operand(self, JAVA_REFERENCE);
    if (self->instruction.opcode == BC_INSTANCEOF) {
        frame_push(self, is_instance(self->unit, object, wanted));
        return;
    }
    if (!object.exact || !java_is_subtype(object.exact, wanted))
        check_cast(self->unit, object, wanted);
    frame_push_operand(self, object);
}
