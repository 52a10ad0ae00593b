/* The counters of a run. Any thread may add to them. */
#ifndef SITU_BASE_COUNTERS_H
#define SITU_BASE_COUNTERS_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

/* The order is that of the Java class Stats; the second column is the name in the JSON file. */
#define SITU_COUNTERS(X)                                  \
    X(CALLS, calls)                                       \
    X(LAUNCHES, launches)                                 \
    X(BYTES_TO_DEVICE, bytes_to_device)                   \
    X(BYTES_FROM_DEVICE, bytes_from_device)               \
    X(MESSAGES, messages)                                 \
    X(ROUND_TRIPS, round_trips)                           \
    X(INSTRUCTIONS, instructions)                         \
    X(DMA_COUNT, dma_count)                               \
    X(DMA_BYTES, dma_bytes)                               \
    X(CYCLES, cycles)                                     \
    X(CACHE_HITS, cache_hits)                             \
    X(CACHE_MISSES, cache_misses)                         \
    X(OFFLOADED_NESTS, offloaded_nests)                   \
    X(SIMULATED_COMPUTE_NANOS, simulated_compute_nanos)   \
    X(SIMULATED_TRANSFER_NANOS, simulated_transfer_nanos) \
    X(SIMULATED_LAUNCH_NANOS, simulated_launch_nanos)

#define SITU_AS_COUNTER(name, json_name) COUNTER_##name,
typedef enum { SITU_COUNTERS(SITU_AS_COUNTER) COUNTER_COUNT } counter_kind;

typedef struct {
    _Atomic uint64_t values[COUNTER_COUNT];
} situ_counters;

static inline void counter_add(situ_counters *counters, counter_kind kind, uint64_t amount)
{
    atomic_fetch_add_explicit(&counters->values[kind], amount, memory_order_relaxed);
}

static inline uint64_t counter_get(const situ_counters *counters, counter_kind kind)
{
    return atomic_load_explicit(&counters->values[kind], memory_order_relaxed);
}

/* For one that counts nanoseconds. */
static inline double counter_milliseconds(const situ_counters *counters, counter_kind kind)
{
    return (double)counter_get(counters, kind) / 1e6;
}

situ_status counters_write_json(const situ_counters *counters, const char *path, situ_error *error);

#endif
