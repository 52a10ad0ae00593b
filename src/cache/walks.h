/*
 * Tells when a program walks down columns that are too long for the blocks. A walk is a run of reads at a
 * constant stride, with up to eight columns read in turn.
 */
#ifndef SITU_CACHE_WALKS_H
#define SITU_CACHE_WALKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WALK_MOST_COLUMNS = 8 };

typedef enum {
    WALKS_UNSEEN,    /* the user may keep copies, so the cache sees only some of the reads */
    WALKS_SUSPECTED, /* from here on it must see all */
    WALKS_FOLLOWED,
} walk_state;

typedef struct {
    uint64_t block_bytes, capacity_bytes; /* of the blocks; the rest starts as zeros */
    walk_state state;
    uint64_t stride; /* of the walk that the latest read continued, or 0 */
    size_t columns;  /* of that walk */

    uint64_t latest[WALK_MOST_COLUMNS], count;
    bool goes_up;
    uint64_t covered_bytes; /* of blocks, since the reads turned round or the walk began */
    int64_t distances[WALK_MOST_COLUMNS];
    uint64_t runs[WALK_MOST_COLUMNS];
    unsigned strays, patience, short_walks;
    uint64_t lowest, highest; /* where walks were found before */
} walk_finder;

void walks_observe(walk_finder *self, uint64_t offset);

#endif
