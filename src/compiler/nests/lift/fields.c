/*
 * A field that the loop only reads is an input, which the host reads once before the nest runs. A primitive
 * field that the loop's own method assigns, as in `this.total += x`, is kept like one more local, and the
 * host writes it back afterwards. Such a field must be of one object throughout, and no helper may use it.
 */
#include "compiler/nests/lift/fields.h"

#include "bytecode/classfile/resolve.h"
#include "bytecode/classfile/statics.h"
#include "compiler/nests/lift/calls.h"
#include "compiler/nests/lift/memory.h"

static const uint32_t no_parent = UINT32_MAX;

/* NULL unless the instruction assigns a field of a primitive type. */
static java_field *assigned_field(const lifter *self, const java_instruction *instruction)
{
    java_field *field;
    situ_error ignored;
    if ((instruction->opcode != BC_PUTFIELD && instruction->opcode != BC_PUTSTATIC) ||
        java_resolve_field(self->method->owner, instruction->index, &field, &ignored) != SITU_OK)
        return NULL;
    return field->kind != JAVA_REFERENCE ? field : NULL;
}

static nest_input *input_of(const lifter *root, uint32_t number)
{
    return &root->graph->nest->inputs.items[root->fields[number]->index];
}

/* The field's place among those assigned, or their count. */
static uint32_t number_of(const lifter *root, const java_field *field)
{
    uint32_t number = 0;
    while (number < root->field_count && input_of(root, number)->field != field)
        number++;
    return number;
}

/* Whose field it is shows when it is first used. */
void lift_assigned_fields(lifter *root, bytecode_loop loop)
{
    for (uint32_t offset = loop.start; offset < loop.end && !graph_failed(root->graph);) {
        java_instruction instruction = java_decode(root->method, offset);
        java_field *field = assigned_field(root, &instruction);
        offset = instruction.next;
        if (!field || number_of(root, field) < root->field_count || root->field_count == LIFTER_MAX_FIELDS)
            continue;
        nest_node *first = graph_input(
            root->graph, (nest_input){NEST_FROM_FIELD, field->kind, .parent = no_parent, .field = field});
        root->current->values[root->method->max_locals + root->field_count] = first;
        root->fields[root->field_count++] = first;
    }
}

nest_node **lift_field_variable(const lifter *self, const java_instruction *instruction)
{
    const java_field *field = assigned_field(self, instruction);
    uint32_t number = field ? number_of(self, field) : self->field_count;
    return number < self->field_count ? &self->current->values[self->method->max_locals + number] : NULL;
}

static void use_assigned(lifter *self, const java_field *field, uint32_t number)
{
    java_opcode opcode = self->instruction.opcode;
    nest_node **variable = &self->current->values[self->method->max_locals + number];
    bool assigns = opcode == BC_PUTFIELD || opcode == BC_PUTSTATIC;
    if (assigns)
        *variable = lifter_pop(self, field->kind);
    if (!(field->access & JAVA_STATIC)) {
        uint32_t object = lift_assume(self, lifter_pop(self, JAVA_REFERENCE), NULL);
        if (graph_failed(self->graph))
            return;
        nest_input *input = input_of(self, number);
        if (object > self->fields[number]->index || (input->parent != no_parent && input->parent != object))
            lifter_refuse(self, "uses more than one variable's field", field->name);
        input->parent = object;
    } else {
        input_of(self, number)->parent = 0;
    }
    if (!assigns)
        lifter_push(self, *variable);
}

static void read_constant(lifter *self, java_field *field)
{
    uint64_t bits;
    nest_input input = {NEST_FROM_FIELD, field->kind, .field = field};
    if (self->instruction.opcode == BC_GETFIELD) {
        input.parent = lift_assume(self, lifter_pop(self, JAVA_REFERENCE), NULL);
    } else if (java_static_constant(field, &bits)) {
        java_kind kind = graph_node_kind(field->kind);
        lifter_push(self,
                    graph_constant(self->graph, kind, kind == JAVA_INT ? (int32_t)bits : (int64_t)bits));
        return;
    }
    lifter_push(self, graph_input(self->graph, input));
}

void lift_field(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    const lifter *root = self;
    while (root->caller)
        root = root->caller;
    java_field *field;
    situ_error error;
    if (java_resolve_field(self->method->owner, self->instruction.index, &field, &error) != SITU_OK)
        lifter_refuse(self, "cannot be linked:", error.message);
    else if (field->access & JAVA_VOLATILE)
        lifter_refuse(self, "uses the volatile field", field->name);
    else if ((field->access & JAVA_STATIC) && lift_would_initialize(self, field->owner))
        lifter_refuse(self, "would initialise the class", field->owner->name);
    else if (number_of(root, field) < root->field_count && self == root)
        use_assigned(self, field, number_of(root, field));
    else if (number_of(root, field) < root->field_count)
        lifter_refuse(self, "uses a field that the loop assigns:", field->name);
    else if (opcode == BC_PUTFIELD || opcode == BC_PUTSTATIC)
        lifter_refuse(self, "assigns to the field", field->name);
    else
        read_constant(self, field);
}

/* A field that only the way out of the loop assigns is never used. */
void lift_drop_unused_fields(const lifter *root)
{
    for (uint32_t number = 0; number < root->field_count; number++) {
        nest_input *input = input_of(root, number);
        if (input->parent == no_parent)
            *input = (nest_input){NEST_FROM_NOWHERE, .kind = input->kind};
    }
}
