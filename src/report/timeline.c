/*
 * Each bucket covers 2^shift nanoseconds, and says how many of them each phase took. An interval is added at
 * the end, and is cut where it crosses into another bucket. When it would not fit, neighbouring buckets are
 * summed in pairs and `shift` grows by one. So a run of any length takes the same memory, and no nanosecond
 * is lost or leaves its bucket.
 */
#include "report/timeline.h"

#include <string.h>

static void widen(timeline *self)
{
    for (size_t i = 0; i < TIMELINE_BUCKETS / 2; i++)
        for (run_phase phase = 0; phase < PHASE_COUNT; phase++)
            self->buckets[i][phase] = self->buckets[2 * i][phase] + self->buckets[(2 * i) + 1][phase];
    memset(self->buckets[TIMELINE_BUCKETS / 2], 0, sizeof self->buckets / 2);
    self->shift++;
}

void timeline_add(timeline *self, run_phase phase, uint64_t nanos)
{
    uint64_t end = self->end_nanos + nanos;
    while (end >> self->shift >= TIMELINE_BUCKETS)
        widen(self);
    self->totals[phase] += nanos;
    while (self->end_nanos < end) {
        uint64_t bucket = self->end_nanos >> self->shift;
        uint64_t bucket_end = (bucket + 1) << self->shift;
        uint64_t next = end < bucket_end ? end : bucket_end;
        self->buckets[bucket][phase] += next - self->end_nanos;
        self->end_nanos = next;
    }
}

size_t timeline_used_buckets(const timeline *self)
{
    return self->end_nanos ? ((self->end_nanos - 1) >> self->shift) + 1 : 0;
}
