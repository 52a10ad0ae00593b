/* What has been collected about a run. It has no lock of its own; the recorder guards it. */
#ifndef SITU_REPORT_RECORDING_H
#define SITU_REPORT_RECORDING_H

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"
#include "cache/counters.h"
#include "device/watch.h"
#include "report/names.h"
#include "report/timeline.h"

enum {
    RECORDING_MAX_SLICES = 200000,
    RECORDING_MANY_SINGLE_CALLS = 1000,
    RECORDING_PAGE_ADDRESSES = 256,
    RECORDING_CODE_PAGES = 1 << 16, /* code at higher addresses counts as address 0 */
};

typedef struct {
    const void *method;
    bool constructs;
    uint64_t single_calls;
    uint64_t batched_calls;
    const char *caller; /* one of them, or NULL */
} called_method;

typedef struct {
    sim_work work;
    uint64_t calls;
    uint64_t launches;
    uint64_t bytes;
    const called_method *next_method; /* of its coming launch, or NULL */
} device_load_row;

typedef struct {
    sim_work work;   /* cycles have fraction bits */
    uint32_t device; /* one that ran it */
} code_cost;

typedef struct {
    const char *place;
    bool offloaded;
    char reason[SITU_MESSAGE_BYTES];
    char remedy[SITU_MESSAGE_BYTES];
    uint64_t runs; /* 0 for a line that is no nest */
    uint64_t bytes_moved;
    uint64_t bytes_on_host;
    uint64_t bytes_offloaded;
} nest_row;

#define RECORDING_CACHE_COUNTERS(X) \
    X(misses) X(readaheads) X(readaheads_used) X(writes) X(flushes) X(messages) X(bytes_read) X(bytes_written)

typedef struct {
    const char *name;
    cache_counters counts; /* only those above */
} cache_row;

/* An interval of the timeline `whole`; or, if it has a nest, the moment at which that nest ran. */
typedef struct {
    uint64_t start_nanos;
    uint64_t nanos;
    uint64_t bytes;
    const called_method *method;
    const nest_row *nest;
    uint32_t devices;
    uint8_t phase;
    uint8_t action;
} slice;

typedef struct recording {
    arena memory;
    const situ_counters *counters;
    recorder_names names;
    device_facts facts;
    bool incomplete;

    uint64_t start_nanos;
    uint64_t seen_nanos;                   /* the timelines reach to this moment, */
    uint64_t seen_counters[COUNTER_COUNT]; /* and include this much */
    timeline whole;
    timeline without_host;
    VECTOR(slice) slices; /* the first ones */

    device_load_row *devices;
    code_cost **code_pages;
    table method_of_key;
    VECTOR(called_method *) methods;
    table nest_of_place[2]; /* by `offloaded` */
    VECTOR(nest_row *) nests;
    table place_of_kernel;
    table cache_of_name;
    VECTOR(cache_row *) caches;
} recording;

void recording_release(recording *self);

/* Counts the time from the last call on the devices until this moment as the host's. */
void recording_advance(recording *self, uint64_t moment_nanos);
void recording_add_slice(recording *self, slice part);

/* Adds a call on the devices that has just ended. */
void recording_add_event(recording *self, const device_event *event);

/* Adds the work that a simulated DPU did at one address of its code. */
void recording_add_cost(recording *self, uint32_t dpu, const sim_cost *cost);

#endif
