/*
 * A small table follows the latest reads. A read that is the next step of an entry moves that entry on. Any
 * other read in a new block replaces the stalest entry, and takes its distance from the nearest one as a
 * possible stride. An entry that has made two steps is a scan. With reads at 0, 10000, 20000 and 30000, the
 * second suggests the stride, the next two are steps, and the last makes it fetch at 40000 and 50000.
 *
 * A scan's `lead` is the number of steps ahead of it that have been asked for. It asks for as many more as it
 * has made so far, up to a limit, whenever its lead is no greater than that. So the lead is at most twice its
 * length: a long scan gets long messages, and a short one wastes little. A scan from block to block fetches
 * whole blocks; one with a longer stride fetches only the lines that it will read.
 *
 * A pattern is followed when a read would need a message anyway. It asks for a few times as many runs as have
 * fitted it, as far as one gather holds. The lines that it fetches are ready, so no scan is found in them.
 */
#include "cache/readahead.h"

#include "cache/gather.h"

/* One step is often chance. */
enum { STEPS_OF_A_SCAN = 2 };

/* Nearby, longer messages of whole blocks are no faster. A scan has up to two messages ahead, and room behind
 * it. */
enum { MOST_SEQUENTIAL_BYTES = 256 << 10, FRAMES_PER_STEP = 4 };

/* For far memory, what a round trip is worth. */
enum { LEAST_FAR_STEPS = 32, FAR_GROWTH = 4 };

/* Runs in the same lines do not fill a gather. */
enum { MOST_RUNS_AHEAD = 1 << 19, MOST_FAILURES = 10 };

static uint64_t distance(uint64_t from, uint64_t to)
{
    return from < to ? to - from : from - to;
}

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

bool readahead_is_sequential(const readahead_state *ahead, const scan *found)
{
    return (uint64_t)llabs(found->stride) <= ahead->reads->blocks->block_bytes;
}

/* Moves the scan on if the address is its next step. One that has made no step yet may take a new stride. */
static bool follow(const readahead_state *ahead, scan *known, uint64_t address)
{
    const block_table *blocks = ahead->reads->blocks;
    int64_t block_step = (int64_t)(blocks_start(blocks, address) - blocks_start(blocks, known->address));
    bool by_stride =
        !readahead_is_sequential(ahead, known) && address == known->address + (uint64_t)known->stride;
    bool by_block =
        (uint64_t)llabs(block_step) == blocks->block_bytes && (!known->length || block_step == known->stride);
    if (!by_stride && !by_block)
        return false;
    if (!by_stride)
        known->stride = block_step;
    known->address = address;
    known->length++;
    known->lead -= known->lead > 0;
    known->last_use = ahead->clock;
    return true;
}

scan *readahead_observe(readahead_state *ahead, uint32_t target, uint64_t address)
{
    const block_table *blocks = ahead->reads->blocks;
    scan *stalest = &ahead->scans[0];
    const scan *nearest = NULL;
    ahead->clock++;
    for (scan *known = ahead->scans; known < ahead->scans + READAHEAD_SCANS; known++) {
        if (known->last_use < stalest->last_use)
            stalest = known;
        if (known->epoch != blocks->epoch || known->target != target)
            continue;
        if (follow(ahead, known, address))
            return known->length >= STEPS_OF_A_SCAN ? known : NULL;
        if (!nearest || distance(known->address, address) < distance(nearest->address, address))
            nearest = known;
    }
    if (nearest && blocks_start(blocks, nearest->address) == blocks_start(blocks, address))
        return NULL;
    /* The nearest read suggests a stride. Its own entry stays, as it may belong to another scan. */
    *stalest = (scan){.epoch = blocks->epoch,
                      .last_use = ahead->clock,
                      .address = address,
                      .stride = nearest ? (int64_t)(address - nearest->address) : 0,
                      .target = target};
    return NULL;
}

/* Scans that run together share the frames, so that none evicts what another has yet to read. */
static size_t steps_for(const readahead_state *ahead, const scan *found)
{
    const block_table *blocks = ahead->reads->blocks;
    size_t running = 0;
    for (const scan *known = ahead->scans; known < ahead->scans + READAHEAD_SCANS; known++)
        running += known->epoch == blocks->epoch && known->length >= STEPS_OF_A_SCAN &&
                   ahead->clock - known->last_use <= (uint64_t)4 * READAHEAD_SCANS;
    size_t steps = least(ahead->is_far ? LEAST_FAR_STEPS + FAR_GROWTH * found->length : found->length,
                         ahead->most_steps);
    if (running > 1)
        steps = least(steps, blocks->frame_count / FRAMES_PER_STEP / running + 1);
    return readahead_is_sequential(ahead, found) && !ahead->is_far
               ? least(steps, MOST_SEQUENTIAL_BYTES >> blocks->block_shift)
               : steps;
}

bool readahead_is_due(const readahead_state *ahead, const scan *found)
{
    return ahead->most_steps && found->lead <= ahead->most_steps && found->lead <= steps_for(ahead, found);
}

void readahead_advance(readahead_state *ahead, scan *found, const cache_segment *segment, uint64_t size_bytes)
{
    if (!readahead_is_due(ahead, found))
        return;
    size_t steps = steps_for(ahead, found);
    uint64_t next = found->address + (uint64_t)found->stride * (found->lead + 1);
    found->lead += steps;
    if (!readahead_is_sequential(ahead, found))
        fetcher_guess_strided(ahead->reads, segment, (byte_range){next, size_bytes}, found->stride, steps);
    else if (found->stride > 0)
        fetcher_guess_blocks(ahead->reads, segment, blocks_start(ahead->reads->blocks, next), steps);
    else
        fetcher_guess_blocks(ahead->reads, segment,
                             blocks_start(ahead->reads->blocks, next) + (uint64_t)found->stride * (steps - 1),
                             steps);
}

/* Longer ones would fill a gather with what has been read already, and are scans. */
static bool are_open_runs_short(const readahead_state *ahead)
{
    const block_table *blocks = ahead->reads->blocks;
    uint64_t size_bytes = 0;
    for (uint64_t run = patterns_first_open(&ahead->patterns); run < ahead->patterns.count; run++)
        size_bytes += patterns_predict(&ahead->patterns, run).size_bytes;
    return size_bytes >> blocks->block_shift < blocks->frame_count / FRAMES_PER_STEP / 2;
}

/* A guess may fail for a place that is never read, such as a broken chunk. So the next ones are shorter. */
bool readahead_follow_pattern(readahead_state *ahead, const cache_segment *segment, byte_range latest)
{
    pattern_finder *patterns = &ahead->patterns;
    if (!patterns_find(patterns, latest) || !are_open_runs_short(ahead))
        return false;
    uint64_t runs = LEAST_FAR_STEPS + FAR_GROWTH * (patterns->matched + patterns->period - 1);
    uint64_t end = patterns->count + (least(runs, MOST_RUNS_AHEAD) >> 2 * ahead->failures);
    gather wanted = gather_begin(ahead->reads, segment);
    bool has_room = gather_add(&wanted, latest);
    for (uint64_t run = patterns_first_open(patterns); has_room && run < end; run++)
        has_room = gather_add(&wanted, patterns_predict(patterns, run));
    if (gather_end(&wanted))
        ahead->failures -= ahead->failures > 0;
    else
        ahead->failures = least(ahead->failures + 2, MOST_FAILURES);
    return true;
}
