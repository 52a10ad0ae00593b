/*
 * On the host, a nest takes a fixed time for each operation that it computes, plus the time to move the
 * resident elements that it touches through the cache.
 *
 * On the devices, a round lasts as long as its longest iteration range. Each pass costs that for each round,
 * plus the launches and the kernel's words. Staged rows move at the rate of bulk transfers, and pinned rows
 * cost nothing. The target (target.h) tells the rates, the time of a launch and the time of an iteration.
 *
 * The time to compile a kernel is left out, since its code is kept for later runs. The figures only choose
 * where a nest runs, so a wrong one costs time and changes no result.
 */
#include "runtime/offload/cost.h"

#include <math.h>
#include <stdlib.h>

#include "compiler/nests/sets.h"

/* Of code that HotSpot has compiled, on a core of about 3 GHz. */
static const double operation_seconds = 0.15e-9;
static const double ordered_seconds = 1e-9; /* a floating-point step that waits for the one before */
static const double hit_seconds = 1.5e-9;
static const double line_bytes = 64; /* the least that the cache fetches */

/* What entering, scheduling and staging take on the host. */
static const double entry_seconds = 50e-6;
static const double range_seconds = 0.3e-6;

static double seconds_of(const nest_facts *facts, const nest_node *node)
{
    if (nest_is_access(node) && facts->nest->arrays.items[node->index].is_resident)
        return hit_seconds;
    return node->operation == NEST_CARRIED && java_kind_is_floating(node->kind) ? ordered_seconds
                                                                                : operation_seconds;
}

static bool moves_by_one(const nest_range *subscript)
{
    for (size_t depth = 0; subscript->is_linear && depth < NEST_MAX_DEPTH; depth++) {
        if (llabs(subscript->form.coefficients[depth]) == 1)
            return true;
    }
    return false;
}

/* Each run of adjoining elements wastes about a line. Nothing outside the first and the last is fetched. */
static double bytes_fetched(const nest_facts *facts, const nest_node *access, double elements,
                            double element_bytes)
{
    const nest_range *subscripts = facts->nodes[access->number].subscripts;
    double span = 0, run = 1;
    for (uint32_t i = 0; i < access->operand_count; i++) {
        double size = (double)facts->binding.arrays[access->index].dimensions[i];
        double reach = fmax(0, (double)facts_extent(facts, access, i) - 1);
        span = span * size + reach;
        run = moves_by_one(&subscripts[i]) ? reach + 1 : 1;
    }
    return fmin((span + 1) * element_bytes, elements * (element_bytes + line_bytes / run));
}

/* An element that is read and written crosses twice. */
static double bytes_through_cache(const nest_facts *facts, const array_operand *array, size_t number)
{
    double element_bytes = array->layout.size_bytes;
    double fetched = 0, written = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (nest_is_access(*node) && facts->nodes[(*node)->number].is_needed &&
            facts_array_of(facts, *node) == number) {
            double elements = sets_estimate(facts, *node);
            fetched = fmax(fetched, bytes_fetched(facts, *node, elements, element_bytes));
            written = fmax(written, elements * element_bytes);
        }
    }
    const array_facts *known = &facts->arrays[number];
    return fetched * known->is_read + written * known->is_written;
}

nest_cost cost_on_host(const nest_facts *facts, const array_operand *arrays, const kernel_target *target)
{
    nest_cost cost = {0};
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (facts->nodes[(*node)->number].is_needed)
            cost.seconds += facts->nodes[(*node)->number].runs * seconds_of(facts, *node);
    }
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (arrays[i].resident)
            cost.bytes += bytes_through_cache(facts, &arrays[i], i);
    }
    cost.seconds += cost.bytes / target->cached_bytes_per_second;
    return cost;
}

/* The iterations that the busiest worker of each round runs, summed. */
static double critical_iterations(const schedule *work)
{
    double *longest = calloc(work->round_count, sizeof *longest);
    if (!longest)
        return (double)work->plan->facts->iterations;
    VECTOR_EACH (each, &work->pieces)
        longest[each->round] = fmax(longest[each->round],
                                    ceil((double)span_count(each->iterations) / (double)each->range_count));
    double total = 0;
    for (size_t round = 0; round < work->round_count; round++)
        total += longest[round];
    free(longest);
    return total;
}

nest_cost cost_of_schedule(const schedule *work)
{
    const nest_plan *plan = work->plan;
    const kernel_target *target = plan->devices->target;
    double iterations = critical_iterations(work);
    nest_cost cost = {entry_seconds, 0};
    for (size_t i = 0; i < plan_array_count(plan); i++)
        cost.bytes += work->staged_bytes[i];
    for (kernel_mode mode = 0; mode < KERNEL_MODE_COUNT; mode++) {
        const planned_kernel *kernel = plan->passes[mode].kernel;
        if (!kernel || (mode == KERNEL_TRYING && plan_counts_instead_of_trying(plan)))
            continue;
        double passes = mode == KERNEL_COUNTING ? plan->counting_passes : 1;
        double words = (double)(work->pieces.count * kernel->workers * kernel_word_count(plan->facts->nest));
        cost.seconds += (passes - (mode == KERNEL_COUNTING && plan->peeks)) * iterations * kernel->workers *
                        kernel->seconds;
        cost.seconds += passes * ((double)work->round_count * target->launch_seconds +
                                  (double)work->range_count * range_seconds);
        cost.bytes += passes * 2 * words * sizeof(uint64_t);
    }
    cost.seconds += cost.bytes / target->bulk_bytes_per_second;
    return cost;
}
