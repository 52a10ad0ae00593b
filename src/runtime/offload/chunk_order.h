/* Fits a nest's iteration ranges to the chunks of its decoded arrays. */
#ifndef SITU_RUNTIME_OFFLOAD_CHUNK_ORDER_H
#define SITU_RUNTIME_OFFLOAD_CHUNK_ORDER_H

#include "runtime/offload/plan.h"

/* The share of a row that one chunk covers along the second dimension. 0 if no array has chunks. */
double chunk_order_row_share(const array_operand *arrays, size_t count);

/* How many ranges should go along the rows at once, on one device. `sweeps` tells which arrays they do that
 * in. */
size_t chunk_order_most_ranges(const nest_plan *plan, const array_operand *arrays, const bool *sweeps);

#endif
