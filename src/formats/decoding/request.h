/* What a program asks of files that must be decoded, and what that has cost. */
#ifndef SITU_FORMATS_DECODING_REQUEST_H
#define SITU_FORMATS_DECODING_REQUEST_H

#include "formats/elements/element.h"

/* With either of the last two, the path is a pattern. */
typedef enum { JOIN_NONE, JOIN_CONCATENATE, JOIN_STACK, JOIN_KIND_COUNT } join_kind;

/* They hold for the whole process. Half of the memory is for chunks, and half for what loops have mapped. */
typedef struct {
    uint64_t memory_bytes; /* 0 for the default */
    uint64_t scratch_bytes;
} decoding_limits;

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
