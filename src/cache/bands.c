/*
 * A band is fetched in chunks of rows, one message each, and a chunk's number gives the only slot that may
 * hold it. So a band that is too long for its memory slides along with the walk.
 *
 * The first band is as wide as the columns being read. Once the program has used most of a band and moves on
 * to another column, the next band is eight times as wide, as far as memory allows for walks of that length.
 * So one column costs its own bytes, and all columns in turn cost about one reading of the array.
 */
#include "cache/bands.h"

#include <stdlib.h>
#include <string.h>

enum {
    CAPACITIES = 4, /* all bands together take at most so many times the memory of the blocks */
    GROWTH = 8,
    MOST_CHUNK_ROWS = 4096,
    MOST_CHUNK_BYTES = 256 << 10,
};

static uint64_t least(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static uint64_t greatest(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

static void drop_last(band_set *self)
{
    self->count--;
    free(self->items[self->count].chunks);
    free(self->items[self->count].data);
}

void bands_drop(band_set *self)
{
    while (self->count)
        drop_last(self);
    self->fetched_bytes = 0;
}

static uint64_t memory_of(const band *self)
{
    return self->slot_count * self->chunk_rows * self->width;
}

static uint8_t *row_in(const band *self, uint64_t row)
{
    uint64_t chunk = row / self->chunk_rows, slot = chunk % self->slot_count;
    return self->chunks[slot] == chunk + 1
               ? self->data + (slot * self->chunk_rows + row % self->chunk_rows) * self->width
               : NULL;
}

static uint64_t power_of_two_up_to(uint64_t value)
{
    return (uint64_t)1 << (63 - __builtin_clzll(value | 1));
}

/* A walk went through the blocks' capacity before it was found. */
static uint64_t next_width(const band_set *self, const walk_finder *walk, uint64_t size_bytes,
                           uint64_t element_bytes)
{
    const band *previous = self->items;
    uint64_t narrowest = element_bytes * power_of_two_up_to(2 * walk->columns - 1);
    uint64_t room = CAPACITIES * walk->capacity_bytes;
    if (!self->count || previous->stride != walk->stride)
        return narrowest;
    if (size_bytes <= room && self->fetched_bytes > size_bytes / 4)
        return walk->stride;
    bool was_used = previous->read_bytes * 2 >= previous->fetched_rows * previous->width;
    uint64_t rows =
        least(size_bytes / walk->stride + 1,
              previous->fetched_rows + walk->capacity_bytes / least(walk->stride, walk->block_bytes));
    uint64_t width = was_used ? previous->width * GROWTH : previous->width / GROWTH;
    return greatest(power_of_two_up_to(least(width, room / walk->columns / rows)), narrowest);
}

static void put_first(band_set *self, size_t place, band moved)
{
    memmove(self->items + 1, self->items, place * sizeof moved);
    self->items[0] = moved;
}

static bool add_band(band_set *self, const walk_finder *walk, const cache_segment *segment,
                     byte_range element)
{
    uint64_t width = next_width(self, walk, segment->size_bytes, element.size_bytes);
    uint64_t room = CAPACITIES * walk->capacity_bytes;
    band added = {walk->stride, .start = element.address % walk->stride / width * width};
    added.width = least(width, added.stride - added.start);
    uint64_t most_rows = room / (added.width == added.stride ? 1 : walk->columns) / added.width;
    added.chunk_rows =
        power_of_two_up_to(least(least(MOST_CHUNK_ROWS, most_rows), MOST_CHUNK_BYTES / added.width));
    added.slot_count =
        least(segment->size_bytes / added.stride / added.chunk_rows + 1, most_rows / added.chunk_rows);
    if (!added.slot_count)
        return false;
    uint64_t taken = memory_of(&added);
    size_t kept = 0;
    while (kept < least(self->count, WALK_MOST_COLUMNS - 1) &&
           (taken += memory_of(&self->items[kept])) <= room)
        kept++;
    while (self->count > kept)
        drop_last(self);
    added.chunks = calloc(added.slot_count, sizeof *added.chunks);
    added.data = malloc(memory_of(&added));
    if (!added.chunks || !added.data) {
        free(added.chunks);
        free(added.data);
        return false;
    }
    put_first(self, self->count++, added);
    return true;
}

/* Rows that adjoin travel as one range. The last may be cut short by the segment's end. */
static void describe_chunk(const band *self, const cache_segment *segment, uint64_t chunk, byte_range *ranges,
                           cache_request *request)
{
    for (uint64_t row = chunk * self->chunk_rows; row < (chunk + 1) * self->chunk_rows; row++) {
        uint64_t offset = row * self->stride + self->start;
        if (offset >= segment->size_bytes)
            break;
        if (!request->range_count || self->width < self->stride)
            ranges[request->range_count++] = (byte_range){segment->base + offset, 0};
        uint64_t size_bytes = least(self->width, segment->size_bytes - offset);
        ranges[request->range_count - 1].size_bytes += size_bytes;
        request->size_bytes += size_bytes;
    }
}

static void fetch_chunk(band_set *self, const cache_segment *segment, uint64_t chunk)
{
    band *first = self->items;
    uint64_t slot = chunk % first->slot_count;
    byte_range *ranges = malloc(first->chunk_rows * sizeof *ranges);
    if (!ranges)
        return;
    cache_request request = {.target = segment->target,
                             .ranges = ranges,
                             .data = first->data + slot * first->chunk_rows * first->width};
    describe_chunk(first, segment, chunk, ranges, &request);
    situ_error ignored;
    bool has_arrived = packing_drain(self->writes, &ignored) == SITU_OK &&
                       channel_start(self->link, &request, &ignored) == SITU_OK &&
                       channel_finish(self->link, &request, &ignored) == SITU_OK;
    first->chunks[slot] = has_arrived ? chunk + 1 : 0;
    first->failed_chunk = has_arrived ? first->failed_chunk : chunk + 1;
    first->fetched_rows += first->chunk_rows;
    self->fetched_bytes += request.size_bytes + request.range_count * sizeof *ranges;
    free(ranges);
}

/* Puts the band with that element's column first. */
static bool find_band(band_set *self, const walk_finder *walk, uint64_t offset)
{
    for (size_t i = 0; i < self->count; i++) {
        const band *each = &self->items[i];
        if ((walk->stride && walk->stride != each->stride) ||
            offset % each->stride - each->start >= each->width)
            continue;
        if (i)
            put_first(self, i, *each);
        return true;
    }
    return false;
}

const uint8_t *bands_read(band_set *self, const walk_finder *walk, const cache_segment *segment,
                          byte_range element)
{
    if (!find_band(self, walk, element.address) && !(walk->stride && add_band(self, walk, segment, element)))
        return NULL;
    band *first = self->items;
    uint64_t row = element.address / first->stride;
    const uint8_t *bytes = row_in(first, row);
    bool is_hit = bytes;
    if (!is_hit && walk->stride && first->failed_chunk != row / first->chunk_rows + 1) {
        fetch_chunk(self, segment, row / first->chunk_rows);
        bytes = row_in(first, row);
    }
    if (!bytes)
        return NULL;
    ++*(is_hit ? &self->link->counters.hits : &self->link->counters.misses);
    first->read_bytes += element.size_bytes;
    return bytes + (element.address - row * first->stride - first->start);
}

void bands_write(const band_set *self, byte_range range, const uint8_t *from)
{
    uint64_t end = range.address + range.size_bytes;
    for (const band *each = self->items; each < self->items + self->count; each++) {
        for (uint64_t row = range.address / each->stride; row * each->stride < end; row++) {
            uint64_t start = row * each->stride + each->start;
            uint64_t low = greatest(start, range.address), high = least(start + each->width, end);
            uint8_t *bytes = low < high ? row_in(each, row) : NULL;
            if (bytes)
                memcpy(bytes + (low - start), from + (low - range.address), high - low);
        }
    }
}
