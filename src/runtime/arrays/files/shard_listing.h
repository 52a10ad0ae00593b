/* Which shards of a pattern there are, and which devices can open each. */
#ifndef SITU_RUNTIME_ARRAYS_FILES_SHARD_LISTING_H
#define SITU_RUNTIME_ARRAYS_FILES_SHARD_LISTING_H

#include "base/vector.h"
#include "device/folder.h"

/* Devices that see the same folder are one view, which goes by the first of them. */
typedef struct {
    uint64_t number;
    uint32_t view;
} found_shard;

typedef struct {
    VECTOR(found_shard) shards; /* by number */
    VECTOR(uint32_t) views;     /* of each device that has its own */
    uint32_t device_count;
} shard_listing;

/* Leaves out the shards below that number. The listing is released even if this fails. */
situ_status shard_listing_make(device_set *set, const char *pattern, uint64_t least_number,
                               shard_listing *out, situ_error *error);
void shard_listing_release(shard_listing *self);

/* One more than the highest number. */
uint64_t shard_listing_end(const shard_listing *self);

bool shard_listing_has(const shard_listing *self, uint64_t number);

/* Says where to open a shard: on the device whose turn it is, unless only another has it. */
void shard_listing_place(const shard_listing *self, uint64_t number, device_file_request *request);

#endif
