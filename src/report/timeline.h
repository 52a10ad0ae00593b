/* A run as one line of time, in a fixed number of buckets that widen as the run goes on. */
#ifndef SITU_REPORT_TIMELINE_H
#define SITU_REPORT_TIMELINE_H

#include <stddef.h>
#include <stdint.h>

/* Only simulated devices have PHASE_LAUNCH apart from PHASE_COMPUTE. */
typedef enum { PHASE_HOST, PHASE_LOAD, PHASE_TRANSFER, PHASE_LAUNCH, PHASE_COMPUTE, PHASE_COUNT } run_phase;

enum { TIMELINE_BUCKETS = 512 };

/* A zeroed one is empty and ready. Each bucket is full, but for the last one in use. */
typedef struct {
    uint64_t end_nanos;
    unsigned shift; /* a bucket lasts 2^shift nanoseconds */
    uint64_t totals[PHASE_COUNT];
    uint64_t buckets[TIMELINE_BUCKETS][PHASE_COUNT];
} timeline;

void timeline_add(timeline *self, run_phase phase, uint64_t nanos);
size_t timeline_used_buckets(const timeline *self);

#endif
