/*
 * A read joins one of the latest runs if it is near it, and else starts a new one. Nearness is a distance,
 * not a shared line or block, so the same loop makes the same runs wherever it starts.
 *
 * The runs have a period if each starts as far from the one a period before as that did from the one before
 * it. So each place in the period may have a stride of its own, of either sign. A box of 3 rows, at 0, 400,
 * 800, then 9000, 9400, 9800, and so on, has the period 3. Within a box it also has the period 1, so the one
 * that has held longest is taken. A search costs little beside the message that follows it.
 */
#include "cache/patterns.h"

#include "base/number.h"

enum {
    KEPT_RUNS = 4096,
    OPEN_RUNS = 16,
    NEAR_BYTES = 256,
    LEAST_MATCHED = 2,  /* one is often chance */
    PERIODS_OF_SIZE = 8 /* a run is expected to be as long as any in its place in so many periods */
};

static uint64_t greatest(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

static read_run *run_at(const pattern_finder *self, uint64_t number)
{
    return &self->runs.items[number % KEPT_RUNS];
}

void patterns_release(pattern_finder *self)
{
    vector_release(&self->runs);
}

void patterns_forget(pattern_finder *self)
{
    self->runs.count = self->count = self->period = 0;
}

static bool join(pattern_finder *self, uint64_t number, byte_range read)
{
    read_run *run = run_at(self, number);
    uint64_t end = read.address + read.size_bytes;
    if (read.address > run->end + NEAR_BYTES || end + NEAR_BYTES < run->low)
        return false;
    run->low = number_lesser(run->low, read.address);
    run->end = greatest(run->end, end);
    self->current = number;
    return true;
}

void patterns_observe(pattern_finder *self, byte_range read)
{
    for (uint64_t back = 1; back <= number_lesser(self->count, OPEN_RUNS); back++)
        if (join(self, self->count - back, read))
            return;
    read_run started = {read.address, read.address, read.address + read.size_bytes};
    if (self->count >= KEPT_RUNS) {
        *run_at(self, self->count) = started;
    } else if (!vector_push(&self->runs, started)) {
        patterns_forget(self);
        return;
    }
    self->current = self->count++;
}

uint64_t patterns_run_bytes(const pattern_finder *self)
{
    return self->count ? run_at(self, self->current)->end - run_at(self, self->current)->low : 0;
}

static uint64_t step_to(const pattern_finder *self, uint64_t number, uint64_t period)
{
    return run_at(self, number)->first - run_at(self, number - period)->first;
}

static uint64_t count_matched(const pattern_finder *self, uint64_t period)
{
    uint64_t matched = 0;
    for (uint64_t number = self->count - 1;
         matched + 2 * period < self->runs.count &&
         step_to(self, number, period) == step_to(self, number - period, period);
         number--)
        matched++;
    return matched;
}

static void search(pattern_finder *self)
{
    uint64_t best = 0, most = LEAST_MATCHED - 1;
    for (uint64_t period = 1; most + 2 * period < self->runs.count; period++) {
        uint64_t matched = count_matched(self, period);
        if (matched > most) {
            most = matched;
            best = period;
        }
    }
    /* A pattern may be older than the runs that are kept. */
    bool goes_on = best == self->period && most + 2 * best == KEPT_RUNS;
    self->matched = goes_on ? greatest(most, self->matched + self->count - self->found_at) : most;
    self->period = best;
    self->found_at = self->count;
}

uint64_t patterns_first_open(const pattern_finder *self)
{
    return self->count - number_lesser(self->period, OPEN_RUNS);
}

/* The extent comes from earlier periods alone, since the last one's runs may be incomplete. */
byte_range patterns_predict(const pattern_finder *self, uint64_t number)
{
    uint64_t period = self->period;
    uint64_t periods_ahead = (number + period - self->count) / period;
    uint64_t last = number - periods_ahead * period;
    uint64_t periods = number_lesser(PERIODS_OF_SIZE, 2 + self->matched / period);
    uint64_t before = 0, after = 0;
    for (uint64_t back = 1; back <= periods && self->count - last + back * period <= self->runs.count;
         back++) {
        const read_run *earlier = run_at(self, last - back * period);
        before = greatest(before, earlier->first - earlier->low);
        after = greatest(after, earlier->end - earlier->first);
    }
    uint64_t first = run_at(self, last)->first + periods_ahead * step_to(self, last, period);
    return (byte_range){first - before, before + after};
}

bool patterns_find(pattern_finder *self, byte_range latest)
{
    search(self);
    if (!self->period || self->current < patterns_first_open(self))
        return false;
    byte_range expected = patterns_predict(self, self->current);
    return latest.address - expected.address < expected.size_bytes;
}
