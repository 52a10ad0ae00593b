/*
 * On the host, a nest takes a fixed time for each operation that it computes, plus the time to move the
 * resident elements that it touches through the cache, less those that this has or will reuse (footprint.c).
 * On a network each fetch adds a round trip, except during a trial (footprint.c).
 *
 * On the devices, a round lasts as long as its longest iteration range. Each pass costs that for each round,
 * plus the launches and the kernel's words. Staged rows move at the rate of bulk transfers, after a round
 * trip for each read of them, and pinned rows cost nothing. The target (target.h) tells the rates, the time
 * of a launch and the time of an iteration.
 *
 * The time to compile a kernel is left out, since its code is kept for later runs. The figures only choose
 * where a nest runs, so a wrong one costs time and changes no result.
 */
#include "runtime/offload/cost.h"

#include <math.h>
#include <stdlib.h>

#include "compiler/kernels/cpu/cost.h"
#include "compiler/nests/sets.h"

/* Of code that HotSpot has compiled, on a core of about 3 GHz. */
static const double operation_seconds = 0.15e-9;
static const double ordered_seconds = 1e-9; /* a floating-point step that waits for the one before */
static const double hit_seconds = 1.5e-9;
static const double strided_hit_seconds = 20e-9; /* many are native calls, since no page is whole */
static const double math_slowdown = 6;           /* against a kernel, which vectorises Math's functions */

/* What entering, scheduling and staging take on the host. */
static const double entry_seconds = 50e-6;
static const double range_seconds = 0.3e-6;

static double seconds_of(const nest_facts *facts, const array_operand *arrays, const nest_node *node)
{
    if (nest_is_access(node) && facts->nest->arrays.items[node->index].is_resident)
        return footprint_is_strided(facts, &arrays[node->index], node) ? strided_hit_seconds : hit_seconds;
    if (node->operation == NEST_MATH)
        return math_slowdown * cpu_cost_math_seconds(node);
    return node->operation == NEST_CARRIED && java_kind_is_floating(node->kind) ? ordered_seconds
                                                                                : operation_seconds;
}

static double bytes_written(const nest_facts *facts, const array_operand *array, size_t number)
{
    double elements = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (facts->arrays[number].is_written && facts_moves_element_of(facts, *node, (uint32_t)number))
            elements = fmax(elements, sets_estimate(facts, *node));
    }
    return elements * array->layout.size_bytes;
}

/* A scan's fetches double from a block up to the longest. */
static double fetches_for(double bytes)
{
    const cache_options usual = CACHE_DEFAULT_OPTIONS;
    double blocks = bytes / (double)usual.block_bytes, longest = (double)usual.readahead;
    return bytes > 0 ? 1 + log2(1 + fmin(blocks, longest)) + blocks / longest : 0;
}

nest_cost cost_on_host(const nest_facts *facts, const array_operand *arrays, const loop_history *history,
                       const kernel_target *target)
{
    nest_cost cost = {0};
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (facts->nodes[(*node)->number].is_needed)
            cost.seconds += facts->nodes[(*node)->number].runs * seconds_of(facts, arrays, *node);
    }
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (!arrays[i].resident)
            continue;
        double saved_share = i < HISTORY_ARRAYS ? history->visits[i].saved_share : 0;
        double read_bytes = facts->arrays[i].is_read ? footprint_bytes(facts, &arrays[i], i) : 0;
        if (i >= HISTORY_ARRAYS || !history->visits[i].trial.is_under_way)
            cost.seconds += fetches_for(read_bytes) * (1 - saved_share) * target->miss_seconds;
        cost.bytes += read_bytes * (1 - saved_share) + bytes_written(facts, &arrays[i], i);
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

/* Writes to a device need no reply, and results come with the launch, but for what was appended. */
static double round_trips_to_stage(const schedule *work, size_t array)
{
    if (work->staged_bytes[array] == 0)
        return 0;
    return (double)work->round_count *
           (plan_appends(work->plan, array) + (work->arrays[array].resident != NULL));
}

nest_cost cost_of_schedule(const schedule *work)
{
    const nest_plan *plan = work->plan;
    const kernel_target *target = plan->devices->target;
    double iterations = critical_iterations(work);
    nest_cost cost = {entry_seconds, 0};
    for (size_t i = 0; i < plan_array_count(plan); i++) {
        cost.bytes += work->staged_bytes[i];
        cost.seconds += round_trips_to_stage(work, i) * target->round_trip_seconds;
    }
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
