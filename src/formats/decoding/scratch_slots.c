#include "formats/decoding/scratch_slots.h"

#include <unistd.h>

#include "formats/source/scratch.h"

/* An array's chunks have one size, so a slot that fits is nearly always among the latest. */
enum { SEARCHED_SLOTS = 16 };

static void close_if_unused(scratch_slots *self)
{
    if (self->taken_count)
        return;
    close(self->descriptor);
    vector_release(&self->free);
    *self = (scratch_slots){0};
}

static bool take_free(scratch_slots *self, uint64_t size_bytes, byte_range *out)
{
    for (size_t i = self->free.count; i-- > 0 && self->free.count - i <= SEARCHED_SLOTS;) {
        if (self->free.items[i].size_bytes >= size_bytes) {
            *out = self->free.items[i];
            self->free.items[i] = self->free.items[--self->free.count];
            return true;
        }
    }
    return false;
}

static bool take_new(scratch_slots *self, uint64_t size_bytes, uint64_t most_bytes, byte_range *out)
{
    if (self->end + size_bytes > most_bytes || self->end + size_bytes > self->room_bytes)
        return false;
    *out = (byte_range){self->end, size_bytes};
    self->end += size_bytes;
    return true;
}

bool scratch_slots_take(scratch_slots *self, uint64_t size_bytes, uint64_t most_bytes, byte_range *out)
{
    if (!self->is_open) {
        situ_error ignored;
        if (size_bytes > most_bytes || scratch_open(&self->descriptor, &ignored) != SITU_OK)
            return false;
        self->is_open = true;
        self->room_bytes = scratch_room_bytes(self->descriptor);
    }
    bool is_taken = take_free(self, size_bytes, out) || take_new(self, size_bytes, most_bytes, out);
    self->taken_count += is_taken;
    close_if_unused(self);
    return is_taken;
}

/* Without memory for the list, the slot is merely not used again. */
void scratch_slots_give(scratch_slots *self, byte_range slot)
{
    (void)vector_push(&self->free, slot);
    self->taken_count--;
    close_if_unused(self);
}
