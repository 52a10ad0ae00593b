/*
 * The messages between ranks, on a communicator of the library's own. Every rank is both a client, which asks
 * for the memory and locks of others, and a server of its own. A request has the tag TAG_REQUEST:
 *
 *     request_header | `count` ranges | the data of a write, end to end
 *
 * Each request gets one reply, under the tag that its header names: the bytes that were read, a byte that
 * says whether a lock was granted, or nothing. The client is ready to receive the reply before it sends the
 * request, so read bytes arrive in their place. The reply to a write says that it has been applied, which is
 * what a fence waits for.
 */
#ifndef SITU_PGAS_PROTOCOL_H
#define SITU_PGAS_PROTOCOL_H

#include "cache/cache.h"

/* A long write's data goes by itself, so that neither side copies it. MPI promises tags up to 32767. */
enum { TAG_REQUEST, TAG_LONG_DATA, TAG_FIRST_REPLY, TAG_LAST_REPLY = 32767 };

typedef enum {
    REQUEST_READ,       /* then the ranges */
    REQUEST_WRITE,      /* then the ranges, then their data */
    REQUEST_LONG_WRITE, /* then one range */
    REQUEST_ACQUIRE,
    REQUEST_ATTEMPT,
    REQUEST_RELEASE,
} request_kind;

typedef struct {
    uint16_t kind;
    uint16_t reply_tag;
    uint32_t count; /* of ranges; or the number of the lock */
} request_header;

enum {
    LONG_WRITE_BYTES = 1 << 16,
    MAX_REQUEST_BYTES =
        sizeof(request_header) + CACHE_MAX_PACKET_BYTES + sizeof(byte_range) + CACHE_MAX_BLOCK_BYTES,
    MAX_TRANSFER_BYTES = 1 << 30, /* MPI counts in ints */
};

/* An address is an array's slot, then a byte offset in the target's part of it. */
enum { SLOT_SHIFT = 40 };

#endif
