/*
 * Tells what a program will read next, if its reads repeat with a shift: a few series read in turn, a box in
 * each plane of an array, a sliding window. It must be shown all reads, so it is kept for far memory.
 */
#ifndef SITU_CACHE_PATTERNS_H
#define SITU_CACHE_PATTERNS_H

#include "base/range.h"
#include "base/vector.h"

/* Reads near each other. `first` is the address of the earliest, and `end` is past the highest. */
typedef struct {
    uint64_t first, low, end;
} read_run;

/* It starts as zeros. Runs are numbered in the order of their first reads. */
typedef struct {
    VECTOR(read_run) runs; /* the latest, as a ring */
    uint64_t count;
    uint64_t current; /* the run of the latest read */

    uint64_t period;   /* in runs; 0 if the last search found none */
    uint64_t matched;  /* the runs in a row that were where the period put them */
    uint64_t found_at; /* the count at that search */
} pattern_finder;

void patterns_release(pattern_finder *self);
void patterns_forget(pattern_finder *self);
void patterns_observe(pattern_finder *self, byte_range read);

/* Of the latest read's run so far. */
uint64_t patterns_run_bytes(const pattern_finder *self);

/* Whether the runs so far have a period that foretold the latest read. */
bool patterns_find(pattern_finder *self, byte_range latest);

/* These follow a search that succeeded. The runs from the first open one on may still be read. */
uint64_t patterns_first_open(const pattern_finder *self);

/* Of an open run or a later one. The address may be anywhere, and may have wrapped round. */
byte_range patterns_predict(const pattern_finder *self, uint64_t number);

#endif
