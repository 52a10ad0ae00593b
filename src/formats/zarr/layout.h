/* How an array's chunks are stored: all that reading needs of its metadata. It points to nothing. */
#ifndef SITU_FORMATS_ZARR_LAYOUT_H
#define SITU_FORMATS_ZARR_LAYOUT_H

#include "formats/codecs/codecs.h"

enum { ZARR_MOST_CODECS = 16, ZARR_MOST_SHARD_CHUNKS = 1 << 22 };

/* Stored dimension i is dimension `of[i]` of the array. */
typedef struct {
    uint8_t of[ARRAY_MAX_RANK];
} zarr_order;

typedef struct {
    uint64_t chunks[ARRAY_MAX_RANK]; /* how many it has along each dimension of the array */
    uint64_t chunk_count;
    zarr_order order; /* of the index */
    bool index_is_first, index_is_big_endian, index_has_checksum;
} zarr_shard_layout;

typedef struct {
    int version;
    element_form form;
    size_t rank;
    uint64_t chunk[ARRAY_MAX_RANK];

    bool has_fill;
    uint64_t fill_bits; /* in the host's byte order; 0 if it has none */

    bool key_has_prefix; /* "c" */
    char key_separator;

    /* A chunk was written in this order: transposed, turned into differences, and encoded. */
    zarr_order order;
    bool has_delta;
    codec chain[ZARR_MOST_CODECS];
    size_t chain_count;

    bool is_sharded;
    zarr_shard_layout shard;
} zarr_layout;

#endif
