/*
 * Finds scans among the reads that were not plain hits, and fetches ahead of them. A scan goes from block to
 * block in either direction, or by a constant stride of more than a block. In far memory it first looks for a
 * pattern (patterns.h), and fetches ahead of that.
 */
#ifndef SITU_CACHE_READAHEAD_H
#define SITU_CACHE_READAHEAD_H

#include "cache/fetching.h"
#include "cache/patterns.h"

enum { READAHEAD_SCANS = 16 };

typedef struct {
    uint64_t epoch;
    uint64_t last_use;
    uint64_t address; /* of its latest read */
    int64_t stride;
    uint32_t target;
    size_t length; /* the steps that it has made */
    size_t lead;   /* the steps after the latest that have been asked for */
} scan;

typedef struct {
    fetcher *reads;
    size_t most_steps;
    bool is_far;
    uint64_t clock;
    scan scans[READAHEAD_SCANS];
    pattern_finder patterns;
    unsigned failures; /* of guesses at patterns, less those that have arrived since */
} readahead_state;

/* Notes a read. Gives the scan that it continues into another block, or NULL. */
scan *readahead_observe(readahead_state *ahead, uint32_t target, uint64_t address);
bool readahead_is_sequential(const readahead_state *ahead, const scan *found);

/* Whether an advance would fetch. */
bool readahead_is_due(const readahead_state *ahead, const scan *found);

/* If a pattern foretold the latest read, fetches that and what is to follow. May evict any block. */
bool readahead_follow_pattern(readahead_state *ahead, const cache_segment *segment, byte_range latest);

/* May evict any block. */
void readahead_advance(readahead_state *ahead, scan *found, const cache_segment *segment,
                       uint64_t size_bytes);

#endif
