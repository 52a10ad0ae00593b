/*
 * The reads that reach the cache may be few of the program's, and those of a plain scan then look strided
 * too. So at first it only notes that they have gone one way over more blocks than it holds. It then asks to
 * see all reads for a moment, and compares each with the eight before: in a walk down two columns, every read
 * is equally far from the second last.
 *
 * Following a walk makes its reads slower than plain hits. So it ends when the reads stray, or when the walks
 * turn out to be short, as in a program that takes a table in tiles. Walks may also look short because the
 * user has copies of their beginning. They are then found again in the same place, and get more patience.
 */
#include "cache/walks.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEPS_OF_A_WALK = 16,
    MOST_STRAYS = 64,
    LEAST_STRIDE = 32,   /* for each column */
    SPARSE_STRIDE = 256, /* a denser walk gains only if another follows it */
    PATIENCE = 4,
    PATIENCE_IN_SAME_PLACE = 256,
};

static uint64_t read_before(const walk_finder *self, size_t lag)
{
    return self->latest[(self->count - lag) % WALK_MOST_COLUMNS];
}

static void cover(walk_finder *self, uint64_t bytes, size_t reads)
{
    self->covered_bytes += (bytes < self->block_bytes ? bytes : self->block_bytes) / reads;
}

static void enter(walk_finder *self, walk_state state)
{
    self->state = state;
    self->covered_bytes = self->strays = self->short_walks = 0;
    if (state != WALKS_FOLLOWED) {
        self->stride = 0;
        memset(self->runs, 0, sizeof self->runs);
    }
}

static void watch_direction(walk_finder *self, uint64_t offset)
{
    int64_t distance = (int64_t)(offset - read_before(self, WALK_MOST_COLUMNS));
    if ((distance > 0) != self->goes_up)
        self->covered_bytes = 0;
    self->goes_up = distance > 0;
    cover(self, (uint64_t)llabs(distance) / WALK_MOST_COLUMNS, 1);
    if (self->covered_bytes >= self->capacity_bytes)
        enter(self, WALKS_SUSPECTED);
}

static void find_stride(walk_finder *self, uint64_t offset)
{
    self->stride = 0;
    for (size_t lag = WALK_MOST_COLUMNS; lag > 0; lag--) {
        int64_t distance = (int64_t)(offset - read_before(self, lag));
        self->runs[lag - 1] = distance == self->distances[lag - 1] ? self->runs[lag - 1] + 1 : 0;
        self->distances[lag - 1] = distance;
        if (self->runs[lag - 1] >= STEPS_OF_A_WALK) {
            self->stride = (uint64_t)llabs(distance) >= LEAST_STRIDE * lag ? (uint64_t)llabs(distance) : 0;
            self->columns = lag;
        }
    }
}

static void begin_following(walk_finder *self, uint64_t offset)
{
    uint64_t slack = self->capacity_bytes / 2;
    bool is_known = self->patience && offset + slack >= self->lowest && offset <= self->highest + slack;
    self->lowest = self->patience && self->lowest < offset ? self->lowest : offset;
    self->highest = self->highest > offset ? self->highest : offset;
    self->patience = is_known ? PATIENCE_IN_SAME_PLACE : PATIENCE;
    enter(self, is_known || self->stride >= SPARSE_STRIDE * self->columns ? WALKS_FOLLOWED : WALKS_UNSEEN);
}

static void follow(walk_finder *self, uint64_t offset)
{
    find_stride(self, offset);
    if (self->stride && self->state == WALKS_SUSPECTED)
        begin_following(self, offset);
    if (self->stride) {
        self->strays = 0;
        cover(self, self->stride, self->columns);
    } else if (self->covered_bytes) {
        self->short_walks = self->covered_bytes < self->capacity_bytes ? self->short_walks + 1 : 0;
        self->covered_bytes = 0;
    }
    if (!self->stride && (++self->strays > MOST_STRAYS || self->short_walks > self->patience))
        enter(self, WALKS_UNSEEN);
}

void walks_observe(walk_finder *self, uint64_t offset)
{
    if (offset == read_before(self, 1))
        return;
    if (self->state == WALKS_UNSEEN)
        watch_direction(self, offset);
    else
        follow(self, offset);
    self->latest[self->count++ % WALK_MOST_COLUMNS] = offset;
}
