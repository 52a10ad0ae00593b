#include "compiler/kernels/request.h"

bool kernel_checks(const kernel_request *request, const nest_node *node)
{
    return request->mode != KERNEL_COUNTING && request->facts->nodes[node->number].needs_check &&
           (node->operation == NEST_STORE || !request->trusts_loads);
}

bool kernel_stops(const kernel_request *request, const nest_node *node)
{
    return node->operation == NEST_STOP && request->mode != KERNEL_COUNTING &&
           request->facts->nodes[node->number].is_needed;
}

bool kernel_stores(const kernel_request *request, const nest_node *node)
{
    return node->operation == NEST_STORE && request->mode != KERNEL_COUNTING &&
           (request->mode == KERNEL_WHOLE || !request->facts->nest->arrays.items[node->index].is_resident);
}

void kernel_mark(const kernel_request *request, bool *is_marked)
{
    const nest *source = request->facts->nest;
    VECTOR_EACH (node, &source->nodes)
        is_marked[(*node)->number] =
            kernel_stops(request, *node) || kernel_stores(request, *node) || kernel_checks(request, *node);
    VECTOR_EACH (node, &source->loop->carried)
        is_marked[(*node)->number] = true;
    nest_mark_uses(source, is_marked);
}
