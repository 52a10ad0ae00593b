/*
 * The new bytes are compared with the old a block at a time, and within a block that differs, a unit at a
 * time. Units that differ and touch are joined into one range. A request wants its data end to end, so each
 * such unit is moved down to the start of the new bytes, over those that were looked at already. With units
 * of one byte:
 *
 *     old   a b c d e f
 *     new   a X Y d e Z    gives the ranges 1..2 and 5, with the data X Y Z
 */
#include "runtime/arrays/stores/changes.h"

#include <string.h>

#include "base/copy.h"
#include "base/vector.h"

enum { MOST_RANGES = 1 << 16 };

/* Some of the ranges that differ. Their data is packed at the start of the new bytes. */
typedef struct {
    const changed_bytes *source;
    size_t next; /* the first byte that was not looked at */
    VECTOR(byte_range) ranges;
    size_t size_bytes;
} difference;

static bool add_unit(difference *self, size_t size_bytes)
{
    uint64_t address = self->source->range.address + self->next;
    byte_range *last = self->ranges.count ? &self->ranges.items[self->ranges.count - 1] : NULL;
    if (last && last->address + last->size_bytes == address)
        last->size_bytes += size_bytes;
    else if (!vector_push(&self->ranges, (byte_range){address, size_bytes}))
        return false;
    if (self->size_bytes != self->next)
        copy_small(self->source->bytes + self->size_bytes, self->source->bytes + self->next, size_bytes);
    self->size_bytes += size_bytes;
    return true;
}

static bool find_ranges(difference *self)
{
    const changed_bytes *source = self->source;
    self->ranges.count = self->size_bytes = 0;
    while (self->next < source->range.size_bytes && self->ranges.count < MOST_RANGES) {
        size_t left = source->range.size_bytes - self->next;
        size_t end = self->next + (left < CHANGES_BLOCK_BYTES ? left : CHANGES_BLOCK_BYTES);
        if (memcmp(source->bytes + self->next, source->old + self->next, end - self->next) == 0)
            self->next = end;
        for (size_t unit_bytes; self->next < end; self->next += unit_bytes) {
            unit_bytes = end - self->next < source->unit_bytes ? end - self->next : source->unit_bytes;
            if (memcmp(source->bytes + self->next, source->old + self->next, unit_bytes) != 0 &&
                !add_unit(self, unit_bytes))
                return false;
        }
    }
    return true;
}

situ_status changes_write(const changed_bytes *changed, changes_writer *write, void *context,
                          situ_error *error)
{
    difference found = {.source = changed};
    situ_status status = SITU_OK;
    while (status == SITU_OK && found.next < changed->range.size_bytes) {
        status = find_ranges(&found) ? SITU_OK : situ_fail_memory(error);
        cache_request request = {.is_write = true,
                                 .ranges = found.ranges.items,
                                 .range_count = found.ranges.count,
                                 .data = changed->bytes,
                                 .size_bytes = found.size_bytes};
        if (status == SITU_OK && request.range_count)
            status = write(context, &request);
    }
    vector_release(&found.ranges);
    return status;
}
