/*
 * Copies of some columns of one segment, for the walks of walks.h. A band is the same few bytes of each row,
 * packed together, so it holds far more rows than blocks would.
 */
#ifndef SITU_CACHE_BANDS_H
#define SITU_CACHE_BANDS_H

#include "cache/packing.h"
#include "cache/walks.h"

typedef struct {
    uint64_t stride, start, width; /* it has `width` bytes from `start` in each row of `stride` bytes */
    uint64_t chunk_rows, slot_count;
    uint64_t *chunks; /* for each slot, 1 more than the number of the chunk in it, or 0 */
    uint8_t *data;
    uint64_t failed_chunk; /* 1 more than the number of the last that could not be fetched, or 0 */
    uint64_t fetched_rows, read_bytes;
} band;

typedef struct {
    channel *link;
    write_packer *writes;
    band items[WALK_MOST_COLUMNS]; /* the latest to be read is the first */
    size_t count;
    uint64_t fetched_bytes;
} band_set;

/* Forgets all. The set can be used again. */
void bands_drop(band_set *self);

/*
 * The bytes of an aligned element, which the finder has just observed; NULL if no band has them, and none is
 * to fetch them. It only guesses, so it reports no failure.
 */
const uint8_t *bands_read(band_set *self, const walk_finder *walk, const cache_segment *segment,
                          byte_range element);

/* Here as above, an address is an offset in the segment. */
void bands_write(const band_set *self, byte_range range, const uint8_t *from);

#endif
