/* What a program asks of files that must be decoded, and what that has cost. */
#ifndef SITU_FORMATS_DECODING_REQUEST_H
#define SITU_FORMATS_DECODING_REQUEST_H

#include "formats/elements/element.h"

/* With either of the last two, the path is a pattern. */
typedef enum { JOIN_NONE, JOIN_CONCATENATE, JOIN_STACK, JOIN_KIND_COUNT } join_kind;

/* They hold for the whole process. Up to half of the memory is for what loops have mapped, and the rest for
 * chunks. */
typedef struct {
    uint64_t memory_bytes; /* 0 for the default */
    uint64_t scratch_bytes;
} decoding_limits;

static inline uint64_t decoding_memory_bytes(decoding_limits limits, unsigned cores)
{
    enum { LEAST_BYTES = 512 << 10, USUAL_BYTES = 168 << 20, BYTES_PER_CORE = 16 << 20 };
    uint64_t wanted = limits.memory_bytes ? limits.memory_bytes : (uint64_t)cores * BYTES_PER_CORE;
    uint64_t least = limits.memory_bytes ? LEAST_BYTES : USUAL_BYTES;
    return wanted > least ? wanted : least;
}

typedef struct {
    const char *variable; /* NULL for the only one */
    element_type type;
    join_kind join;
    bool is_stored; /* nothing is scaled or masked */
    decoding_limits limits;
} decoding_request;

typedef struct {
    uint64_t chunk_count;   /* that were decoded at all */
    uint64_t decode_count;  /* which is more if some were decoded again */
    uint64_t crowded_count; /* of those repeats that came from a lack of memory and scratch space */
    uint64_t scratch_bytes; /* that were written */
} decoding_counts;

static inline void decoding_counts_add(decoding_counts *total, decoding_counts more)
{
    total->chunk_count += more.chunk_count;
    total->decode_count += more.decode_count;
    total->crowded_count += more.crowded_count;
    total->scratch_bytes += more.scratch_bytes;
}

#endif
