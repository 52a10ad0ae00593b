/* Places for decoded chunks in a scratch file. A zeroed set is empty and ready. One thread uses it at a time.
 */
#ifndef SITU_FORMATS_DECODING_SCRATCH_SLOTS_H
#define SITU_FORMATS_DECODING_SCRATCH_SLOTS_H

#include "base/range.h"
#include "base/vector.h"

typedef struct {
    bool is_open;
    int descriptor;
    uint64_t room_bytes, end; /* of the disk, and of the slots so far */
    size_t taken_count;
    VECTOR(byte_range) free;
} scratch_slots;

/* False if the file cannot be had, or would grow past `most_bytes` or the disk's room. */
bool scratch_slots_take(scratch_slots *self, uint64_t size_bytes, uint64_t most_bytes, byte_range *out);

/* The file goes with its last slot. */
void scratch_slots_give(scratch_slots *self, byte_range slot);

#endif
