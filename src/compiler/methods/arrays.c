/* Array elements and new arrays. */
#include "bytecode/classfile/world.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/instructions.h"
#include "compiler/methods/linking.h"
#include "vm/protocol.h"

static heap_place pop_element(frame *self, java_kind kind)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef index = frame_pop(self, JAVA_INT);
    LLVMValueRef array = frame_pop_object(self).value;
    LLVMValueRef length = heap_length(unit, array);
    runtime_raise_if(unit, LLVMBuildICmp(unit->builder, LLVMIntUGE, index, length, ""), "vm_raise_index",
                     IR_VALUES(index, length));
    return heap_element(unit, array, index, kind);
}

/* The first element stands for all, unless the index is a constant. */
static const example *likely_element(compiler_unit *unit, const example *array, LLVMValueRef index,
                                     LLVMValueRef element)
{
    example_source *source = method_unit_of(unit)->examples;
    uint32_t number = LLVMIsAConstantInt(index) ? (uint32_t)LLVMConstIntGetZExtValue(index) : 0;
    const example *found = source->element_of(source, array, number);
    if (found && array == source->locals && source->certain[number])
        heap_assume_class(unit, element, source->certain[number]);
    return found;
}

void translate_element_load(frame *self)
{
    java_kind kind = java_family_kind(self->instruction.opcode - BC_IALOAD);
    const example *array = self->depth >= 2 ? self->stack[self->depth - 2].likely : NULL;
    LLVMValueRef index = array ? self->stack[self->depth - 1].value : NULL;
    stack_operand item = {.value = heap_load(self->unit, pop_element(self, kind))};
    if (index && array->object && kind == JAVA_REFERENCE)
        item.likely = likely_element(self->unit, array, index, item.value);
    frame_push_operand(self, item);
}

static void check_store(compiler_unit *unit, LLVMValueRef array, LLVMValueRef value)
{
    ir_merge fits = ir_merge_new(unit, unit->void_type);
    LLVMValueRef class = heap_class(unit, array);
    ir_branch_if(unit, ir_compare(unit, LLVMIntEQ, class, VM_CLASS_OBJECT_ARRAY), fits.block);
    ir_branch_if(unit, ir_compare(unit, LLVMIntEQ, value, 0), fits.block);
    if (!unit->for_dpu && !method_unit_of(unit)->is_cold) {
        LLVMValueRef test = runtime_ask(unit, class, ir_int(unit, VM_ASK_STORE_TEST));
        ir_branch_if(unit, ir_compare(unit, LLVMIntNE, runtime_ask(unit, heap_class(unit, value), test), 0),
                     fits.block);
    }
    LLVMValueRef call = runtime_call(unit, "vm_check_store", unit->void_type, IR_VALUES(class, value));
    ir_set_attribute(unit, call, "memory", IR_MEMORY_READ_AND_OWN_STATE);
    if (!unit->for_dpu)
        ir_set_attribute(unit, call, "cold", 0);
    ir_merge_finish(unit, &fits, NULL);
}

void translate_element_store(frame *self)
{
    java_kind kind = java_family_kind(self->instruction.opcode - BC_IASTORE);
    LLVMValueRef value = frame_pop(self, kind);
    heap_place place = pop_element(self, kind);
    if (kind == JAVA_REFERENCE)
        check_store(self->unit, place.object, value);
    heap_store(self->unit, place, value);
}

static LLVMValueRef new_arrays(frame *self, const java_class *class)
{
    compiler_unit *unit = self->unit;
    int64_t dimensions = self->instruction.value;
    LLVMValueRef lengths = ir_frame_slot(unit, LLVMArrayType2(unit->int_type, (uint64_t)dimensions));
    for (int64_t i = dimensions; i-- > 0;)
        LLVMBuildStore(unit->builder, frame_pop(self, JAVA_INT), ir_offset(unit, lengths, i * 4));
    return runtime_call(unit, "vm_new_arrays", unit->int_type,
                        IR_VALUES(ir_int(unit, class->number), ir_int(unit, dimensions), lengths));
}

void translate_new_array(frame *self)
{
    java_opcode opcode = self->instruction.opcode;
    java_class *class = opcode == BC_NEWARRAY ? java_primitive_class(method_unit_of(self->unit)->world,
                                                                     (java_kind)self->instruction.value)
                                              : link_class(self);
    situ_error error;
    if (!class)
        return;
    if (opcode == BC_MULTIANEWARRAY)
        frame_push_operand(self, (stack_operand){new_arrays(self, class), class, .non_null = true});
    else if (link_succeeded(self, java_array_of(class, &class, &error), &error))
        frame_push_operand(self, (stack_operand){heap_new_array(self->unit, class, frame_pop(self, JAVA_INT)),
                                                 class, .non_null = true});
}
