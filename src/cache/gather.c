/*
 * A gather marks the lines that it wants in their frames, so ranges may come in any order and may overlap.
 * It takes up to half of the frames, counting those that have all their lines, so what it has fetched
 * is not evicted by the next one. The rules of fetching.c hold here too.
 */
#include "cache/gather.h"

#include <string.h>

enum { MOST_BYTES = 2 << 20 };

typedef VECTOR(byte_range) range_list;

gather gather_begin(fetcher *reads, const cache_segment *segment)
{
    reads->gather_count++;
    return (gather){.reads = reads, .segment = segment};
}

/* NULL if the gather has no room for it. */
static cache_frame *join_block(gather *self, uint64_t address)
{
    fetcher *reads = self->reads;
    block_table *blocks = reads->blocks;
    cache_frame *resident = blocks_find(blocks, self->segment->target, address);
    if (resident && resident->gather == reads->gather_count)
        return resident;
    if (self->frames.count >= blocks->frame_count / 2 ||
        !vector_reserve(&self->frames, self->frames.count + 1))
        return NULL;
    while (!resident && blocks->frames[blocks->oldest].gather == reads->gather_count)
        blocks->oldest = (blocks->oldest + 1) % blocks->frame_count;
    if (!resident)
        resident = fetcher_take_frame(reads, self->segment->target, address);
    fetcher_await(reads, resident);
    resident->gather = reads->gather_count;
    resident->wanted = 0;
    return self->frames.items[self->frames.count++] = resident;
}

bool gather_add(gather *self, byte_range range)
{
    const block_table *blocks = self->reads->blocks;
    int64_t low = (int64_t)(range.address - self->segment->base), limit = (int64_t)self->segment->size_bytes;
    if (low >= limit)
        return true;
    int64_t end = low + (int64_t)range.size_bytes < limit ? low + (int64_t)range.size_bytes : limit;
    for (int64_t next = low > 0 ? low : 0; next < end;) {
        byte_range part =
            blocks_first_part(blocks, self->segment->base + (uint64_t)next, (uint64_t)(end - next));
        cache_frame *resident = self->missing_bytes < MOST_BYTES ? join_block(self, part.address) : NULL;
        if (!resident)
            return false;
        uint64_t lines = blocks_lines(blocks, part), missing = lines & ~resident->wanted & ~resident->valid;
        self->missing_bytes += (uint64_t)__builtin_popcountll(missing) << blocks->line_shift;
        resident->wanted |= lines;
        next += (int64_t)part.size_bytes;
    }
    return true;
}

/* Takes the lowest lines that adjoin out of a set. The last may be cut short by the segment's end. */
static byte_range take_range(const gather *self, const cache_frame *resident, uint64_t *lines)
{
    unsigned shift = self->reads->blocks->line_shift;
    uint64_t rest = *lines & (*lines + (*lines & -*lines));
    uint64_t address = resident->address + ((uint64_t)__builtin_ctzll(*lines) << shift);
    uint64_t size_bytes = (uint64_t)__builtin_popcountll(*lines ^ rest) << shift;
    uint64_t left = self->segment->base + self->segment->size_bytes - address;
    *lines = rest;
    return (byte_range){address, size_bytes < left ? size_bytes : left};
}

static bool list_missing(const gather *self, range_list *ranges, size_t *size_bytes)
{
    VECTOR_EACH (each, &self->frames) {
        for (uint64_t lines = (*each)->wanted & ~(*each)->valid; lines;) {
            byte_range range = take_range(self, *each, &lines);
            byte_range *last = ranges->count ? &ranges->items[ranges->count - 1] : NULL;
            *size_bytes += range.size_bytes;
            if (last && last->address + last->size_bytes == range.address)
                last->size_bytes += range.size_bytes;
            else if (!vector_push(ranges, range))
                return false;
        }
    }
    return true;
}

static void fill_frames(const gather *self, const uint8_t *arrived)
{
    VECTOR_EACH (each, &self->frames) {
        for (uint64_t lines = (*each)->wanted & ~(*each)->valid; lines;) {
            byte_range range = take_range(self, *each, &lines);
            memcpy(blocks_bytes(self->reads->blocks, *each, range.address), arrived, range.size_bytes);
            arrived += range.size_bytes;
        }
        (*each)->valid |= (*each)->wanted;
    }
}

static bool exchange(fetcher *reads, cache_request *request)
{
    situ_error ignored;
    for (size_t i = 0; i < request->range_count; i++)
        if (packing_complete(reads->writes, request->target, request->ranges[i], &ignored) != SITU_OK)
            return false;
    return channel_start(reads->link, request, &ignored) == SITU_OK &&
           channel_finish(reads->link, request, &ignored) == SITU_OK;
}

static bool fetch_missing(const gather *self)
{
    range_list ranges = {0};
    cache_request request = {.target = self->segment->target};
    if (list_missing(self, &ranges, &request.size_bytes) && request.size_bytes)
        request.data = malloc(request.size_bytes);
    request.ranges = ranges.items;
    request.range_count = ranges.count;
    bool has_arrived = request.data && exchange(self->reads, &request);
    if (has_arrived)
        fill_frames(self, request.data);
    free(request.data);
    vector_release(&ranges);
    return has_arrived;
}

bool gather_end(gather *self)
{
    bool has_all = !self->missing_bytes || fetch_missing(self);
    VECTOR_EACH (each, &self->frames)
        (*each)->ready |= (*each)->wanted & (*each)->valid;
    vector_release(&self->frames);
    return has_all;
}
