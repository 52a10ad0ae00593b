/* Constants, fields and new instances. */
#include "bytecode/classfile/resolve.h"
#include "bytecode/classfile/statics.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/instructions.h"
#include "compiler/methods/linking.h"
#include "vm/protocol.h"

static LLVMValueRef ask(compiler_unit *unit, java_question question)
{
    return runtime_ask(unit, NULL, runtime_question(unit, question));
}

void translate_constant(frame *self)
{
    compiler_unit *unit = self->unit;
    java_constant constant;
    situ_error error;
    situ_status status =
        java_resolve_constant(self->method->owner, self->instruction.index, &constant, &error);
    if (!link_succeeded(self, status, &error))
        return;
    stack_operand item = {.non_null = constant.text || constant.class};
    if (constant.text)
        item.value = ask(unit, (java_question){.kind = QUESTION_STRING, .text = constant.text});
    else if (constant.class)
        item.value = runtime_ask(unit, ir_int(unit, constant.class->number), ir_int(unit, VM_ASK_MIRROR));
    else
        item.value = ir_bits(unit, constant.kind, constant.bits);
    frame_push_operand(self, item);
}

static heap_place static_place(compiler_unit *unit, question_kind kind, java_field *field)
{
    return heap_field(unit, ask(unit, (java_question){.kind = kind, .field = field}), field);
}

static LLVMValueRef load_static(compiler_unit *unit, java_field *field)
{
    if (field->kind == JAVA_REFERENCE && (field->access & JAVA_FINAL))
        return ask(unit, (java_question){.kind = QUESTION_STATIC_VALUE, .field = field});
    return heap_load(unit, static_place(unit, QUESTION_STATIC_READ, field));
}

/* `holder` is NULL for a static field. */
static void push_field(frame *self, LLVMValueRef value, const stack_operand *holder, const java_field *field)
{
    example_source *source = method_unit_of(self->unit)->examples;
    stack_operand item = {.value = value};
    if (source && field->kind == JAVA_REFERENCE && (!holder || (holder->likely && holder->likely->object)))
        item.likely = source->field_of(source, holder ? holder->likely : NULL, field);
    frame_push_operand(self, item);
}

void translate_field(frame *self)
{
    compiler_unit *unit = self->unit;
    java_opcode opcode = self->instruction.opcode;
    java_field *field;
    situ_error error;
    if (!link_succeeded(
            self, java_resolve_device_field(self->method->owner, self->instruction.index, &field, &error),
            &error))
        return;
    bool is_static = opcode == BC_GETSTATIC || opcode == BC_PUTSTATIC;
    if (is_static != ((field->access & JAVA_STATIC) != 0)) {
        (void)situ_fail(&error, SITU_INVALID, "the field %s.%s is %s", field->owner->name, field->name,
                        is_static ? "not static" : "static");
        runtime_fail(unit, &error);
        return;
    }
    field->is_used_on_devices = true;
    if (field->access & JAVA_VOLATILE && !field->owner->is_platform &&
        !link_may_synchronise(self, "it uses a volatile field"))
        return;
    uint64_t bits;
    if (opcode == BC_GETSTATIC && java_static_constant(field, &bits)) {
        frame_push(self, ir_bits(unit, field->kind, bits));
        return;
    }
    if (is_static)
        link_initialize(self, field->owner);
    if (opcode == BC_GETSTATIC) {
        push_field(self, load_static(unit, field), NULL, field);
    } else if (opcode == BC_GETFIELD) {
        stack_operand holder = frame_pop_object(self);
        push_field(self, heap_load(unit, heap_field(unit, holder.value, field)), &holder, field);
    } else {
        LLVMValueRef value = frame_pop(self, field->kind);
        heap_store(unit,
                   is_static ? static_place(unit, QUESTION_STATIC_WRITE, field)
                             : heap_field(unit, frame_pop_object(self).value, field),
                   value);
    }
}

void translate_new(frame *self)
{
    java_class *class = link_class(self);
    if (!class)
        return;
    link_initialize(self, class);
    frame_push_operand(self, (stack_operand){heap_new_instance(self->unit, class), class, .non_null = true});
}
