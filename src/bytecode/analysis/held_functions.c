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

static void scan_method(const search *self, const java_method *method)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        named_call call;
        if (java_is_named_call(instruction.opcode) && call_named_by(method, &instruction, &call) &&
            holds_arguments(&call))
            visit_arguments(self, method, &instruction, &call);
        offset = instruction.next;
    }
}

void held_functions_visit(call_graph *graph, const java_class *member, held_function_visitor *visitor,
                          void *context)
{
    class_list package = call_graph_package(graph, member);
    for (size_t i = 0; i < package.count; i++)
        for (uint32_t j = 0; package.classes[i] && j < package.classes[i]->method_count; j++)
            scan_method(&(search){graph, visitor, context}, &package.classes[i]->methods[j]);
}
