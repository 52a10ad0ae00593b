#include "compiler/kernels/cpu/cost.h"

#include "vm/math/functions.h"

/* Rough figures for a core of today, at about 3 GHz. */
static const double cycle_seconds = 0.35e-9;
static const double streamed_bytes_per_cycle = 6;
static const double floating_latency_cycles = 4;

#define AS_CYCLES(name, operands, cycles, instructions) cycles,
static const double math_cycles[] = {VM_MATH_FUNCTIONS(AS_CYCLES)};

static double cycles_of(const kernel_request *request, const nest_node *node)
{
    const node_facts *known = &request->facts->nodes[node->number];
    switch (node->operation) {
    case NEST_DIVIDE:
    case NEST_SQRT:
        return 5;
    case NEST_MATH:
        return math_cycles[node->index];
    case NEST_REMAINDER:
        return java_kind_is_floating(node->kind) ? 40 : 5;
    case NEST_CARRIED:
        return java_kind_is_floating(node->kind) && !request->facts->binding.may_reorder
                   ? floating_latency_cycles
                   : 0;
    case NEST_LOAD:
    case NEST_STORE:
        return known->subscripts[node->operand_count - 1].is_linear
                   ? request->layouts[node->index].size_bytes / streamed_bytes_per_cycle
                   : 2;
    default:
        return 0.1;
    }
}

double cpu_cost_math_seconds(const nest_node *node)
{
    return math_cycles[node->index] * cycle_seconds;
}

situ_status cpu_cost_seconds(const kernel_request *request, double *out, situ_error *error)
{
    const nest_facts *facts = request->facts;
    bool *is_marked = calloc(facts->nest->nodes.count, sizeof *is_marked);
    if (!is_marked)
        return situ_fail_memory(error);
    kernel_mark(request, is_marked);
    double cycles = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (is_marked[(*node)->number])
            cycles += cycles_of(request, *node) * facts->nodes[(*node)->number].runs;
    }
    free(is_marked);
    *out = cycles * cycle_seconds / (facts->iterations ? (double)facts->iterations : 1);
    return SITU_OK;
}
