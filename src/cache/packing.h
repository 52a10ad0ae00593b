/* Pending writes. Those for one target land in program order, on any transport. */
#ifndef SITU_CACHE_PACKING_H
#define SITU_CACHE_PACKING_H

#include "base/vector.h"
#include "cache/channel.h"

typedef struct {
    VECTOR(byte_range) ranges;
    VECTOR(uint8_t) data;
    uint64_t lowest, highest; /* the first address written, and the one after the last */
} packet;

typedef struct outbox {
    packet filling, sent;
    cache_request request; /* carries `sent`, unless that is empty */
    bool listed;
    struct outbox *next_listed;
} outbox;

typedef struct {
    channel *link;
    size_t packet_bytes;
    outbox *outboxes;
    outbox *listed; /* those written since the last drain */
    situ_error failure;
} write_packer;

situ_status packing_init(write_packer *writes, channel *link, size_t packet_bytes, situ_error *error);
void packing_release(write_packer *writes);
situ_status packing_add(write_packer *writes, uint32_t target, byte_range range, const void *from,
                        situ_error *error);

/* Completes the pending writes that touch a range. */
situ_status packing_complete(write_packer *writes, uint32_t target, byte_range range, situ_error *error);
situ_status packing_drain(write_packer *writes, situ_error *error);

#endif
