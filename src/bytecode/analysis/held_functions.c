#include "bytecode/analysis/held_functions.h"

#include <string.h>

#include "bytecode/analysis/producers.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"

typedef struct {
    call_graph *graph;
    held_function_visitor *visitor;
    void *context;
} search;

/* Only a function's own combinators give a function back. */
static bool holds_arguments(const named_call *call)
{
    const char *result = java_descriptor_result(call->descriptor);
    return *result == JAVA_REFERENCE && strncmp(result + 1, call->owner, strlen(call->owner)) == 0 &&
           jdk_facts_of(call->owner, NULL).traits & JDK_OF_FUNCTION;
}

static void visit_arguments(const search *self, const java_method *method,
                            const java_instruction *instruction, const named_call *call)
{
    arena memory = {0};
    labelling producers;
    bool is_followed = producers_find(&producers, method, &memory);
    int position = !call->is_static;
    for (const char *type = call->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        java_instruction producer;
        named_call body;
        bool is_lambda = is_followed && producer_of_operand(&producers, instruction, position, &producer) &&
                         producer.opcode == BC_INVOKEDYNAMIC && call_of_lambda(method, &producer, &body);
        self->visitor(self->context,
                      is_lambda ? call_graph_targets_of(self->graph, method, &body)
                                : call_graph_callbacks(
                                      self->graph, call_graph_type(self->graph, method->owner, type), NULL));
        position += (int)java_kind_words(java_descriptor_kind(type));
    }
    arena_release(&memory);
}

static bool is_holding_call(const java_method *method, const java_instruction *instruction, named_call *out)
{
    return java_is_named_call(instruction->opcode) && call_named_by(method, instruction, out) &&
           holds_arguments(out);
}

static void scan_method(const search *self, const java_method *method)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        named_call call;
        if (is_holding_call(method, &instruction, &call))
            visit_arguments(self, method, &instruction, &call);
        offset = instruction.next;
    }
}

static bool has_holding_call(const java_method *method)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        named_call call;
        if (is_holding_call(method, &instruction, &call))
            return true;
        offset = instruction.next;
    }
    return false;
}

static void pick_holders(call_graph *graph, java_class *class, const void *subject, selection *into)
{
    (void)subject;
    for (uint32_t i = 0; i < class->method_count; i++)
        if (has_holding_call(&class->methods[i]))
            call_graph_pick(graph, into, class, &class->methods[i]);
}

void held_functions_visit(call_graph *graph, const java_class *member, held_function_visitor *visitor,
                          void *context)
{
    call_targets holders = call_graph_search_package(graph, member, pick_holders, NULL);
    for (size_t i = 0; i < holders.count; i++)
        scan_method(&(search){graph, visitor, context}, holders.methods[i]);
}
