/*
 * A fetch is one read message that fills parts of one or more frames. A demand is a fetch for a miss, and is
 * waited for at once. A guess is a fetch for readahead or a prefetch; it is left under way until one of its
 * frames is used or evicted, or until its place in the ring of fetches is needed.
 *
 * Three rules keep the bytes right. A fetch starts only when the pending writes that it overlaps are
 * complete. A frame points to the fetch that fills it, and is not given to another block until that has
 * finished, even after a flush. And lines become valid only when their fetch has succeeded, so a guess that
 * fails does no harm: the read that needs those lines asks again, and gets the error.
 */
#include "cache/fetching.h"

#include <string.h>

/* A fetch is large, and a program may have thousands of caches whose transport never has two under way. */
static size_t ring_size(const fetcher *reads)
{
    return reads->link->transport.finish ? FETCHES_UNDER_WAY : 1;
}

static void detach(fetch *pending)
{
    for (size_t part = 0; part < pending->part_count; part++)
        pending->frames[part]->fetch = NULL;
    pending->part_count = 0;
}

static situ_status finish(fetcher *reads, fetch *pending, situ_error *error)
{
    if (!pending->part_count)
        return SITU_OK;
    situ_status status = channel_finish(reads->link, &pending->request, error);
    const uint8_t *arrived = pending->request.data;
    for (size_t part = 0; status == SITU_OK && part < pending->part_count; part++) {
        byte_range range = pending->parts[part];
        if (pending->request.range_count > 1)
            memcpy(blocks_bytes(reads->blocks, pending->frames[part], range.address), arrived,
                   range.size_bytes);
        arrived += range.size_bytes;
        pending->frames[part]->valid |= blocks_lines(reads->blocks, range);
    }
    detach(pending);
    return status;
}

static void finish_guess(fetcher *reads, fetch *pending)
{
    situ_error ignored;
    (void)finish(reads, pending, &ignored);
}

void fetcher_await(fetcher *reads, cache_frame *resident)
{
    if (resident->fetch)
        finish_guess(reads, resident->fetch);
}

void fetcher_finish_all(fetcher *reads)
{
    for (size_t i = 0; reads->fetches && i < ring_size(reads); i++)
        finish_guess(reads, &reads->fetches[i]);
}

void fetcher_release(fetcher *reads)
{
    fetcher_finish_all(reads);
    for (size_t i = 0; reads->fetches && i < ring_size(reads); i++)
        vector_release(&reads->fetches[i].gathered);
    free(reads->fetches);
}

static fetch *take_fetch(fetcher *reads)
{
    fetch *taken = &reads->fetches[reads->oldest];
    reads->oldest = (reads->oldest + 1) % ring_size(reads);
    finish_guess(reads, taken);
    return taken;
}

static cache_frame *oldest_frame(const fetcher *reads)
{
    return &reads->blocks->frames[reads->blocks->oldest];
}

cache_frame *fetcher_take_frame(fetcher *reads, uint32_t target, uint64_t address)
{
    cache_frame *oldest = oldest_frame(reads);
    fetcher_await(reads, oldest);
    reads->link->counters.evictions += oldest->epoch == reads->blocks->epoch;
    return blocks_take_oldest(reads->blocks, target, address);
}

/* Widens a range to whole units, but not past the segment's end. */
static byte_range widen(const cache_segment *segment, byte_range range, unsigned unit_shift)
{
    uint64_t mask = ((uint64_t)1 << unit_shift) - 1;
    uint64_t start = range.address & ~mask;
    uint64_t end = (range.address + range.size_bytes + mask) & ~mask;
    uint64_t limit = segment->base + segment->size_bytes;
    return (byte_range){start, (end < limit ? end : limit) - start};
}

static void add_part(fetch *pending, cache_frame *resident, byte_range range)
{
    resident->fetch = pending;
    pending->frames[pending->part_count] = resident;
    pending->parts[pending->part_count++] = range;
}

static situ_status describe(const fetcher *reads, fetch *pending, situ_error *error)
{
    byte_range *whole = &pending->whole;
    uint8_t *first = blocks_bytes(reads->blocks, pending->frames[0], pending->parts[0].address);
    bool joined = true;
    *whole = (byte_range){pending->parts[0].address, 0};
    for (size_t part = 0; part < pending->part_count; part++) {
        byte_range range = pending->parts[part];
        joined =
            joined && range.address == whole->address + whole->size_bytes &&
            blocks_bytes(reads->blocks, pending->frames[part], range.address) == first + whole->size_bytes;
        whole->size_bytes += range.size_bytes;
    }
    if (!joined && !vector_reserve(&pending->gathered, whole->size_bytes))
        return situ_fail_memory(error);
    pending->request = (cache_request){.target = pending->frames[0]->target,
                                       .ranges = joined ? whole : pending->parts,
                                       .range_count = joined ? 1 : pending->part_count,
                                       .data = joined ? first : pending->gathered.items,
                                       .size_bytes = whole->size_bytes};
    return SITU_OK;
}

static situ_status start(fetcher *reads, fetch *pending, situ_error *error)
{
    cache_request *request = &pending->request;
    situ_status status = describe(reads, pending, error);
    for (size_t i = 0; status == SITU_OK && i < request->range_count; i++)
        status = packing_complete(reads->writes, request->target, request->ranges[i], error);
    if (status == SITU_OK)
        status = channel_start(reads->link, request, error);
    if (status != SITU_OK)
        detach(pending);
    return status;
}

static bool make_ring(fetcher *reads)
{
    if (!reads->fetches)
        reads->fetches = calloc(ring_size(reads), sizeof(fetch));
    return reads->fetches;
}

situ_status fetcher_demand(fetcher *reads, const cache_segment *segment, byte_range range, bool whole_block,
                           cache_frame **out, situ_error *error)
{
    if (!make_ring(reads))
        return situ_fail_memory(error);
    block_table *blocks = reads->blocks;
    cache_frame *resident = blocks_find(blocks, segment->target, range.address);
    if (!resident)
        resident = fetcher_take_frame(reads, segment->target, range.address);
    byte_range wanted = widen(segment, range, whole_block ? blocks->block_shift : blocks->line_shift);
    /* A fetch that fails halfway may have spoilt lines that were here. */
    resident->valid &= ~blocks_lines(blocks, wanted);
    resident->ready &= resident->valid;
    fetch *pending = take_fetch(reads);
    add_part(pending, resident, wanted);
    SITU_TRY(start(reads, pending, error));
    SITU_TRY(finish(reads, pending, error));
    *out = resident;
    return SITU_OK;
}

static void start_guess(fetcher *reads, fetch *pending)
{
    situ_error ignored;
    for (size_t part = 0; part < pending->part_count; part++)
        pending->frames[part]->read_ahead = true;
    reads->link->counters.readaheads += pending->part_count;
    if (pending->part_count)
        (void)start(reads, pending, &ignored);
}

/* Adds a part unless it is resident or on its way. Gives false when the fetch can take no more frames. */
static bool add_guess(fetcher *reads, fetch *pending, uint32_t target, byte_range range)
{
    cache_frame *resident = blocks_find(reads->blocks, target, range.address);
    uint64_t lines = blocks_lines(reads->blocks, range);
    if (resident && (resident->fetch || (resident->valid & lines) == lines))
        return true;
    if (resident && resident->valid & lines) {
        /* Lines that may be read must not be written by a message under way. */
        blocks_remove(reads->blocks, resident);
        resident = NULL;
    }
    if (!resident && oldest_frame(reads)->fetch == pending)
        return false;
    add_part(pending, resident ? resident : fetcher_take_frame(reads, target, range.address), range);
    return true;
}

static void guess(fetcher *reads, const cache_segment *segment, byte_range first, int64_t stride,
                  size_t count, unsigned unit_shift)
{
    if (!make_ring(reads))
        return;
    fetch *pending = take_fetch(reads);
    for (size_t step = 0; step < count; step++) {
        uint64_t address = first.address + (uint64_t)stride * step;
        if (address - segment->base >= segment->size_bytes)
            continue;
        byte_range range = blocks_first_part(reads->blocks, address, first.size_bytes);
        if (!add_guess(reads, pending, segment->target, widen(segment, range, unit_shift)))
            break;
    }
    start_guess(reads, pending);
}

void fetcher_guess_blocks(fetcher *reads, const cache_segment *segment, uint64_t address, size_t count)
{
    const block_table *blocks = reads->blocks;
    guess(reads, segment, (byte_range){address, 1}, (int64_t)blocks->block_bytes, count, blocks->block_shift);
}

void fetcher_guess_strided(fetcher *reads, const cache_segment *segment, byte_range first, int64_t stride,
                           size_t count)
{
    guess(reads, segment, first, stride, count, reads->blocks->line_shift);
}
