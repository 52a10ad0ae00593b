/*
 * Chunks are decoded on all cores in any case, so a kernel needs only its share of the threads. Fewer ranges
 * take less memory, and a single one uses its pages again.
 *
 * Where chunks span many rows, each range has all chunks of its current rows under way: a layer. Layers that
 * do not fit in memory go through a scratch file. So a kernel that is faster than that gets only as many
 * ranges as there is memory for layers.
 */
#include "runtime/offload/chunk_order.h"

#include <math.h>

/* For one thread, and the fastest codec. */
static const double decoded_bytes_per_second = 1.5e9, scratch_bytes_per_second = 1e9;
static const double chunks_share_of_memory = 0.75;

static const variable *chunked(const array_operand *array)
{
    const variable *stored = array->resident ? operand_store(array)->files.description : NULL;
    return stored && !stored->is_plain && stored->shape.rank > 1 && stored->shape.length ? stored : NULL;
}

double chunk_order_row_share(const array_operand *arrays, size_t count)
{
    const variable *largest = NULL;
    for (size_t i = 0; i < count; i++) {
        const variable *stored = chunked(&arrays[i]);
        if (stored && (!largest || stored->shape.size_bytes > largest->shape.size_bytes))
            largest = stored;
    }
    return largest ? (double)largest->chunk[1] / (double)largest->shape.dimensions[1] : 0;
}

size_t chunk_order_most_ranges(const nest_plan *plan, const array_operand *arrays, const bool *sweeps)
{
    double layer_bytes = 0, row_bytes = 0;
    for (size_t i = 0; i < plan_array_count(plan); i++) {
        const variable *stored = sweeps[i] ? chunked(&arrays[i]) : NULL;
        layer_bytes += stored ? (double)variable_layer_bytes(stored) : 0;
        row_bytes += stored ? (double)arrays[i].row_bytes : 0;
    }
    if (!row_bytes || kernel_devices_are_dpus(plan->devices))
        return plan->workers;
    const planned_kernel *kernel = plan->passes[KERNEL_WHOLE].kernel;
    const situ_session *session = plan->devices->session;
    double seconds = kernel->seconds * kernel->workers;
    double ranges = ceil(plan->workers * seconds / (seconds + row_bytes / decoded_bytes_per_second));
    double memory_bytes = (double)decoding_memory_bytes(session->options.decoding, session->facts.threads);
    if (layer_bytes && seconds < row_bytes / scratch_bytes_per_second)
        ranges = fmin(ranges, chunks_share_of_memory * memory_bytes / layer_bytes);
    return (size_t)fmax(1, ranges);
}
