/*
 * A node with no effect is made only once: asking again for the same operation on the same operands gives the
 * same node, so equal pointers mean equal values. It lies in the innermost loop of any of its operands. Thus
 * `i * n`, inside a loop over j, is computed in the loop over i. A node with an effect is always new, and
 * lies in the loop being lifted.
 */
#include "compiler/nests/lift/graph.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

void graph_refuse(graph *self, const char *format, ...)
{
    if (graph_failed(self))
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(self->failure.message, sizeof self->failure.message, format, arguments);
    va_end(arguments);
    self->failure.status = SITU_UNSUPPORTED;
}

void *graph_allocate(graph *self, size_t count, size_t element_bytes)
{
    void *memory = arena_allocate(&self->nest->memory, count ? count : 1, element_bytes);
    graph_check_memory(self, memory != NULL);
    return memory;
}

static nest_node *add_to(graph *self, nest_loop *loop, nest_node node)
{
    nest *target = self->nest;
    if (target->nodes.count >= NEST_MAX_NODES)
        graph_refuse(self, "it has more than %d operations", NEST_MAX_NODES);
    nest_node *added = graph_failed(self) ? NULL : graph_allocate(self, 1, sizeof node);
    if (!added)
        return &self->spare;
    *added = node;
    added->number = (uint32_t)target->nodes.count;
    added->loop = loop;
    added->offset = self->offset;
    nest_nodes *list = &target->before;
    if (loop)
        list = node.operation == NEST_CARRIED ? &loop->carried : &loop->body;
    graph_check_memory(self, vector_push(&target->nodes, added) && vector_push(list, added));
    return added;
}

nest_node *graph_add(graph *self, nest_node node)
{
    return add_to(self, self->loop, node);
}

nest_node *graph_share(graph *self, nest_node node)
{
    const size_t key_bytes = offsetof(nest_node, number);
    nest_node *found = table_get(&self->shared, &node, key_bytes);
    if (found)
        return found;
    nest_loop *deepest = NULL;
    for (uint32_t i = 0; i < node.operand_count && !(node.operation == NEST_RESULT && i); i++) {
        nest_loop *loop = node.operands[i]->loop;
        if (loop && (!deepest || loop->depth > deepest->depth))
            deepest = loop;
    }
    found = add_to(self, deepest, node);
    graph_check_memory(self, table_put(&self->shared, &node, key_bytes, found));
    return found;
}

nest_node *graph_constant(graph *self, java_kind kind, int64_t bits)
{
    return graph_share(self, (nest_node){NEST_CONSTANT, kind, .bits = (uint64_t)bits});
}

nest_node *graph_compute(graph *self, nest_operation operation, java_kind kind, nest_node *left,
                         nest_node *right)
{
    return graph_share(
        self, (nest_node){operation, kind, .operand_count = right ? 2 : 1, .operands = {left, right}});
}

nest_node *graph_input(graph *self, nest_input input)
{
    nest *built = self->nest;
    uint32_t number = 0;
    for (; number < built->inputs.count; number++) {
        const nest_input *other = &built->inputs.items[number];
        if (other->source == input.source && other->index == input.index && other->parent == input.parent &&
            other->field == input.field && other->offset == input.offset &&
            other->subscript == input.subscript)
            break;
    }
    if (number == built->inputs.count)
        graph_check_memory(self, vector_push(&built->inputs, input));
    return graph_share(self, (nest_node){NEST_INPUT, graph_node_kind(input.kind), .index = number});
}
