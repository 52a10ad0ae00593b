/* Keeps decoded chunks until they have been read. There is one for the process, and any thread may use it. */
#ifndef SITU_FORMATS_DECODING_CHUNK_CACHE_H
#define SITU_FORMATS_DECODING_CHUNK_CACHE_H

#include <sys/queue.h>

#include "base/range.h"
#include "formats/decoding/request.h"
#include "formats/source/dataset.h"

/* An array's part of the cache. A zeroed one is ready. */
typedef struct {
    LIST_HEAD(, cached_chunk) chunks;
    decoding_counts counts;
    VECTOR(uint8_t) decoded; /* a bit for each chunk that the counts include */
} chunk_owner;

typedef struct chunk_read {
    chunk_owner *owner;
    uint64_t number; /* among the owner's */
    size_t chunk_bytes;
    size_t useful_bytes; /* those within the array's edges */

    byte_range span;    /* from the first byte that is read to the last */
    size_t taken_bytes; /* that are read of those */
    bool reaches_end;   /* the chunk's last useful byte is among them */
    bool is_scan;       /* so the reader will not come back */
    bool spans_rows;    /* so it shares a page with its neighbours in each, and not just at its ends */

    situ_status (*decode)(const struct chunk_read *self, chunk_workspace *room, uint8_t *to,
                          situ_error *error);
    void (*take)(const struct chunk_read *self, const uint8_t *span);
} chunk_read;

void chunk_cache_set_limits(decoding_limits limits);

/* Tells how much of the memory mapped pages have. */
void chunk_cache_note_mapped(uint64_t mapped_bytes);

/* Unless `is_missing` is NULL, it sets that in place of decoding the chunk or waiting for it. */
situ_status chunk_cache_read(const chunk_read *read, bool *is_missing, situ_error *error);

/* Gives what was counted since the last time. */
decoding_counts chunk_cache_take_counts(chunk_owner *owner);

/* No read of the owner's may be under way. */
void chunk_cache_forget(chunk_owner *owner);

#endif
