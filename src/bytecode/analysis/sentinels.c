#include "bytecode/analysis/sentinels.h"

#include "base/text.h"
#include "bytecode/analysis/producers.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"

/* Of fields that are set from each other. */
enum { LONGEST_CHAIN = 4 };

static bool is_stateless(const java_class *class)
{
    for (; class && !class->is_platform; class = class->super)
        for (uint32_t i = 0; i < class->field_count; i++)
            if (!(class->fields[i].access & JAVA_STATIC))
                return false;
    return class && !class->super;
}

/* False unless the initialiser has one store to the field, whose value has one producer. */
static bool find_value(call_graph *graph, const java_method *initializer, const java_field *field,
                       java_instruction *out)
{
    java_instruction store = {0};
    size_t count = 0;
    for (uint32_t offset = 0; offset < initializer->code_bytes;) {
        java_instruction instruction = java_decode(initializer, offset);
        if (instruction.opcode == BC_PUTSTATIC &&
            call_graph_field(graph, initializer, &instruction) == field) {
            store = instruction;
            count++;
        }
        offset = instruction.next;
    }
    arena memory = {0};
    labelling producers;
    bool is_found = count == 1 && producers_find(&producers, initializer, &memory) &&
                    producer_of_operand(&producers, &store, 0, out);
    arena_release(&memory);
    return is_found;
}

static bool makes_sentinel(call_graph *graph, const java_method *method, const java_instruction *value)
{
    const pool_entry *class = pool_get(method->owner, value->index, POOL_CLASS);
    const pool_entry *site = pool_get(method->owner, value->index, POOL_CALL_SITE);
    named_call body;
    if (value->opcode == BC_INVOKEDYNAMIC)
        return site && text_starts_with(site->descriptor, "()") && call_of_lambda(method, value, &body);
    return value->opcode == BC_NEW && class &&
           is_stateless(call_graph_class(graph, method->owner, class->text));
}

static bool proves_sentinel(call_graph *graph, const java_field *field)
{
    for (int step = 0; step < LONGEST_CHAIN && field && field->access & JAVA_FINAL; step++) {
        const java_method *initializer = java_own_method(field->owner, "<clinit>", "()V");
        java_instruction value;
        if (!initializer || !find_value(graph, initializer, field, &value))
            return false;
        if (value.opcode != BC_GETSTATIC)
            return makes_sentinel(graph, initializer, &value);
        field = call_graph_field(graph, initializer, &value);
    }
    return false;
}

bool sentinel_is_in(call_graph *graph, const java_field *field)
{
    return call_graph_holds(graph, &graph->sentinels, field, proves_sentinel);
}
