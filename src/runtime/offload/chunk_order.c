/*
 * Where chunks span many rows, each range has all chunks of its current rows under way: a layer. Layers
 * that do not fit in memory go through a scratch file, which takes longer than most kernels do. Chunks are
 * decoded on all cores in any case, so such a kernel gets only as many ranges as there is memory for layers.
 */
#include "runtime/offload/chunk_order.h"

#include <math.h>

static const double scratch_bytes_per_second = 1e9;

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
    double layer_bytes = 0, swept_bytes = 0;
    for (size_t i = 0; i < plan_array_count(plan); i++) {
        const variable *stored = sweeps[i] ? chunked(&arrays[i]) : NULL;
        if (!stored || !variable_layer_bytes(stored))
            continue;
        layer_bytes += (double)variable_layer_bytes(stored);
        swept_bytes += (double)arrays[i].row_bytes;
    }
    const planned_kernel *kernel = plan->passes[KERNEL_WHOLE].kernel;
    if (!layer_bytes || kernel->seconds * kernel->workers > swept_bytes / scratch_bytes_per_second ||
        kernel_devices_are_dpus(plan->devices))
        return plan->workers;
    const situ_session *session = plan->devices->session;
    double memory_bytes = (double)decoding_memory_bytes(session->options.decoding, session->facts.threads);
    return (size_t)fmax(1, fmin(plan->workers, memory_bytes * 0.75 / layer_bytes));
}
