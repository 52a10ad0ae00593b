/*
 * The cache's operations, made of four parts: blocks.h holds the copies of remote memory, fetching.h fills
 * them, readahead.h guesses what to fetch next, and packing.h collects writes into messages. Walks down
 * long columns (walks.h) have copies of their own (bands.h), for which the same rules hold as for blocks.
 *
 * The invariant is that a read sees every earlier write through this cache. A write goes both into a packet
 * and into its block, if that is resident; and no read of the target starts before the pending writes that it
 * overlaps are complete. So a block never has to be written back, and can be dropped at any moment.
 *
 * A block is divided into up to 64 lines. A line is `valid` once it has arrived, and `ready` once a read of
 * it has nothing more to teach the cache. A read of ready lines is a plain hit: a lookup and a copy. Any
 * other read goes through read_slowly, which fetches what is missing and notes the pattern of the accesses.
 */
#include "cache/cache.h"

#include <string.h>

#include "cache/bands.h"
#include "cache/readahead.h"

/*
 * A miss outside a scan fetches its whole block while blocks are being reused, and else only its lines. The
 * score falls with each new block and rises twice as much when one is read in a second place, so it is
 * positive while more than half of them are.
 */
enum { REUSE_AT_START = 4, REUSE_LIMIT = 16, REUSE_GAIN = 2, LINES_BEFORE_WHOLE_BLOCK = 3 };

enum { BULK_MESSAGES_UNDER_WAY = 64, FRAMES_PER_READAHEAD_STEP = 8 };

/*
 * The user's copies hide reads, and with them a pattern. So for this many reads after far memory has been
 * asked, only long runs may be copied.
 */
enum { WATCHED_READS = 1 << 17, BLOCKS_OF_LONG_RUN = 2 };

struct cache {
    block_table blocks;
    channel link;
    bool enabled, finds_patterns;
    uint32_t watched_reads; /* that are left */
    int reuse;
    fetcher reads;
    readahead_state ahead;
    write_packer writes;
    walk_finder walks;
    band_set bands;
    uint64_t bands_epoch; /* of the blocks, when the bands were last read */
};

situ_status cache_create(const cache_options *options, const cache_transport *transport, cache **out,
                         situ_error *error)
{
    SITU_TRY(cache_options_check(options, error));
    cache *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    size_t room = options->block_count / FRAMES_PER_READAHEAD_STEP;
    self->link.transport = *transport;
    self->enabled = options->enabled;
    self->reuse = REUSE_AT_START;
    self->reads = (fetcher){.link = &self->link, .blocks = &self->blocks, .writes = &self->writes};
    self->walks =
        (walk_finder){options->block_bytes, .capacity_bytes = options->block_bytes * options->block_count};
    self->bands = (band_set){.link = &self->link, .writes = &self->writes};
    self->ahead.reads = &self->reads;
    self->ahead.is_far = options->is_far;
    self->ahead.most_steps = options->readahead < room ? options->readahead : room;
    self->finds_patterns = options->is_far && self->ahead.most_steps;
    situ_status status =
        blocks_init(&self->blocks, options->block_bytes, options->enabled ? options->block_count : 1, error);
    if (status == SITU_OK)
        status = packing_init(&self->writes, &self->link, options->packet_bytes, error);
    if (status != SITU_OK) {
        cache_destroy(self);
        return status;
    }
    *out = self;
    return SITU_OK;
}

void cache_destroy(cache *self)
{
    if (!self)
        return;
    fetcher_release(&self->reads);
    bands_drop(&self->bands);
    patterns_release(&self->ahead.patterns);
    packing_release(&self->writes);
    blocks_release(&self->blocks);
    free(self);
}

const cache_counters *cache_get_counters(const cache *self)
{
    return &self->link.counters;
}

static situ_status enter(const cache *self, situ_error *error)
{
    if (self->link.in_transport)
        return situ_fail(error, SITU_INVALID,
                         "the cache was entered again while it waited for its transport");
    return SITU_OK;
}

static void score_reuse(cache *self, int change)
{
    if (abs(self->reuse + change) <= REUSE_LIMIT)
        self->reuse += change;
}

/* Settles what a read of a resident block says about the guesses made for it. */
static void note_use(cache *self, cache_frame *resident, bool in_scan)
{
    const fetch *pending = resident->fetch;
    fetcher_await(&self->reads, resident);
    if (resident->read_ahead) {
        self->link.counters.readaheads_used++;
        self->link.counters.readaheads_waited += pending && pending->request.waited;
    } else if (!resident->reused && !in_scan) {
        score_reuse(self, REUSE_GAIN);
    }
    resident->read_ahead = false;
    resident->reused = true;
    resident->ready = resident->valid;
}

static bool wants_whole_block(const cache *self, const cache_frame *resident, const scan *found)
{
    if (found)
        return readahead_is_sequential(&self->ahead, found);
    return self->reuse > 0 || (resident && __builtin_popcountll(resident->valid) >= LINES_BEFORE_WHOLE_BLOCK);
}

static bool follow_pattern(cache *self, const cache_segment *segment, byte_range range)
{
    if (!self->finds_patterns)
        return false;
    self->watched_reads = WATCHED_READS;
    return readahead_follow_pattern(&self->ahead, segment, range);
}

static bool has_lines(const cache_frame *resident, uint64_t lines)
{
    return resident && (resident->valid & lines) == lines;
}

static situ_status read_slowly(cache *self, const cache_segment *segment, byte_range range, void *to,
                               situ_error *error)
{
    uint64_t lines = blocks_lines(&self->blocks, range);
    scan *found = readahead_observe(&self->ahead, segment->target, range.address);
    cache_frame *resident = blocks_find(&self->blocks, segment->target, range.address);
    if (resident)
        note_use(self, resident, found);
    bool is_hit = has_lines(resident, lines);
    ++*(is_hit ? &self->link.counters.hits : &self->link.counters.misses);
    bool needs_message = !is_hit || (self->finds_patterns && found && readahead_is_due(&self->ahead, found));
    if (needs_message && follow_pattern(self, segment, range)) {
        resident = blocks_find(&self->blocks, segment->target, range.address);
        found = NULL;
    }
    if (!has_lines(resident, lines)) {
        bool whole_block = wants_whole_block(self, resident, found);
        if (!resident && !found)
            score_reuse(self, -1);
        SITU_TRY(fetcher_demand(&self->reads, segment, range, whole_block, &resident, error));
        /* Other lines stay unready until the first read of one, which is how reuse is seen. */
        resident->ready = resident->reused ? resident->valid : lines;
    }
    memcpy(to, blocks_bytes(&self->blocks, resident, range.address), range.size_bytes);
    if (found)
        readahead_advance(&self->ahead, found, segment, range.size_bytes);
    return SITU_OK;
}

void cache_note_read(cache *self, const cache_segment *segment, uint64_t offset, size_t size_bytes)
{
    if (!self->finds_patterns)
        return;
    self->watched_reads -= self->watched_reads > 0;
    patterns_observe(&self->ahead.patterns, (byte_range){segment->base + offset, size_bytes});
}

situ_status cache_read(cache *self, const cache_segment *segment, uint64_t offset, void *to,
                       size_t size_bytes, situ_error *error)
{
    SITU_TRY(enter(self, error));
    if (!self->enabled)
        return cache_read_bulk(self, &(cache_piece){segment, offset, to, size_bytes}, 1, error);
    cache_note_read(self, segment, offset, size_bytes);
    for (size_t done = 0; done < size_bytes;) {
        byte_range part = blocks_first_part(&self->blocks, segment->base + offset + done, size_bytes - done);
        uint64_t lines = blocks_lines(&self->blocks, part);
        const cache_frame *resident = blocks_find(&self->blocks, segment->target, part.address);
        if (resident && (resident->ready & lines) == lines) {
            self->link.counters.hits++;
            memcpy((uint8_t *)to + done, blocks_bytes(&self->blocks, resident, part.address),
                   part.size_bytes);
        } else {
            SITU_TRY(read_slowly(self, segment, part, (uint8_t *)to + done, error));
        }
        done += part.size_bytes;
    }
    return SITU_OK;
}

situ_status cache_read_element(cache *self, const cache_segment *segment, uint64_t offset, void *to,
                               size_t size_bytes, situ_error *error)
{
    SITU_TRY(enter(self, error));
    /* The columns of a box are short walks, which the pattern of the boxes serves better. */
    bool may_walk = self->ahead.patterns.period <= WALK_MOST_COLUMNS;
    if (self->enabled && self->ahead.most_steps && may_walk)
        walks_observe(&self->walks, offset);
    bool follows = may_walk && self->walks.state == WALKS_FOLLOWED;
    if (self->bands.count && (!follows || self->bands_epoch != self->blocks.epoch))
        bands_drop(&self->bands);
    self->bands_epoch = self->blocks.epoch;
    const uint8_t *bytes =
        follows ? bands_read(&self->bands, &self->walks, segment, (byte_range){offset, size_bytes}) : NULL;
    if (!bytes)
        return cache_read(self, segment, offset, to, size_bytes, error);
    memcpy(to, bytes, size_bytes);
    return SITU_OK;
}

bool cache_allows_copies(const cache *self)
{
    return !self->watched_reads ||
           patterns_run_bytes(&self->ahead.patterns) >= BLOCKS_OF_LONG_RUN * self->blocks.block_bytes;
}

bool cache_peek(const cache *self, const cache_segment *segment, uint64_t offset, cache_run *run)
{
    const block_table *blocks = &self->blocks;
    uint64_t address = segment->base + offset;
    const cache_frame *resident = blocks_find(blocks, segment->target, address);
    if (!resident || self->walks.state != WALKS_UNSEEN ||
        !(resident->ready >> ((address - resident->address) >> blocks->line_shift) & 1))
        return false;
    size_t unit =
        resident->ready == blocks->all_lines ? blocks->block_bytes : (size_t)1 << blocks->line_shift;
    uint64_t start = offset & ~(uint64_t)(unit - 1);
    uint64_t left = segment->size_bytes - start;
    *run =
        (cache_run){blocks_bytes(blocks, resident, segment->base + start), start, left < unit ? left : unit};
    return true;
}

void cache_prefetch(cache *self, const cache_segment *segment, uint64_t offset, uint64_t size_bytes)
{
    if (!self->enabled || self->link.in_transport || !size_bytes)
        return;
    const block_table *blocks = &self->blocks;
    uint64_t address = blocks_start(blocks, segment->base + offset);
    uint64_t left = ((segment->base + offset + size_bytes - 1 - address) >> blocks->block_shift) + 1;
    if (left > blocks->frame_count / 2)
        left = blocks->frame_count / 2;
    while (left) {
        size_t count = left < CACHE_MAX_READAHEAD ? left : CACHE_MAX_READAHEAD;
        fetcher_guess_blocks(&self->reads, segment, address, count);
        address += count * blocks->block_bytes;
        left -= count;
    }
}

/* A fetch under way may carry older bytes than these, so it lands first. */
static void update_block(cache *self, const cache_segment *segment, byte_range part, const uint8_t *from)
{
    if (self->bands.count)
        bands_write(&self->bands, (byte_range){part.address - segment->base, part.size_bytes}, from);
    cache_frame *resident = blocks_find(&self->blocks, segment->target, part.address);
    if (!resident)
        return;
    fetcher_await(&self->reads, resident);
    memcpy(blocks_bytes(&self->blocks, resident, part.address), from, part.size_bytes);
}

situ_status cache_write(cache *self, const cache_segment *segment, uint64_t offset, const void *from,
                        size_t size_bytes, situ_error *error)
{
    SITU_TRY(enter(self, error));
    self->link.counters.writes++;
    if (!self->enabled)
        return cache_write_bulk(self, &(cache_piece){segment, offset, (void *)from, size_bytes}, 1, error);
    for (size_t done = 0; done < size_bytes;) {
        byte_range part = blocks_first_part(&self->blocks, segment->base + offset + done, size_bytes - done);
        SITU_TRY(packing_add(&self->writes, segment->target, part, (const uint8_t *)from + done, error));
        update_block(self, segment, part, (const uint8_t *)from + done);
        done += part.size_bytes;
    }
    return SITU_OK;
}

typedef struct {
    cache_request request;
    byte_range range;
} bulk_message;

static situ_status start_bulk(cache *self, bool is_write, const cache_piece *piece, bulk_message *message,
                              situ_error *error)
{
    uint32_t target = piece->segment->target;
    byte_range range = {piece->segment->base + piece->offset, piece->size_bytes};
    SITU_TRY(packing_complete(&self->writes, target, range, error));
    for (size_t done = 0; is_write && done < range.size_bytes;) {
        byte_range part = blocks_first_part(&self->blocks, range.address + done, range.size_bytes - done);
        update_block(self, piece->segment, part, (const uint8_t *)piece->data + done);
        done += part.size_bytes;
    }
    message->range = range;
    message->request = (cache_request){.is_write = is_write,
                                       .target = target,
                                       .ranges = &message->range,
                                       .range_count = 1,
                                       .data = piece->data,
                                       .size_bytes = piece->size_bytes};
    return channel_start(&self->link, &message->request, error);
}

static situ_status transfer_bulk(cache *self, bool is_write, const cache_piece *pieces, size_t count,
                                 situ_error *error)
{
    situ_status status = enter(self, error);
    for (size_t next = 0; status == SITU_OK && next < count;) {
        bulk_message messages[BULK_MESSAGES_UNDER_WAY];
        size_t started = 0;
        for (; status == SITU_OK && next < count && started < BULK_MESSAGES_UNDER_WAY; next++) {
            if (!pieces[next].size_bytes)
                continue;
            status = start_bulk(self, is_write, &pieces[next], &messages[started], error);
            started += status == SITU_OK;
        }
        for (size_t i = 0; i < started; i++)
            if (channel_finish(&self->link, &messages[i].request, error) != SITU_OK)
                status = error->status;
    }
    return status;
}

situ_status cache_read_bulk(cache *self, const cache_piece *pieces, size_t count, situ_error *error)
{
    return transfer_bulk(self, false, pieces, count, error);
}

situ_status cache_write_bulk(cache *self, const cache_piece *pieces, size_t count, situ_error *error)
{
    SITU_TRY(enter(self, error));
    situ_status status = transfer_bulk(self, true, pieces, count, error);
    if (status != SITU_OK)
        self->blocks.epoch++; /* They may hold bytes that never arrived. */
    return status;
}

situ_status cache_drain(cache *self, situ_error *error)
{
    SITU_TRY(enter(self, error));
    return packing_drain(&self->writes, error);
}

situ_status cache_flush(cache *self, situ_error *error)
{
    SITU_TRY(enter(self, error));
    self->blocks.epoch++;
    self->link.counters.flushes++;
    patterns_forget(&self->ahead.patterns);
    return packing_drain(&self->writes, error);
}

situ_status cache_settle(cache *self, situ_error *error)
{
    SITU_TRY(cache_flush(self, error));
    fetcher_finish_all(&self->reads);
    return SITU_OK;
}

situ_status cache_read_strict(cache *self, const cache_piece *piece, situ_error *error)
{
    SITU_TRY(cache_flush(self, error));
    return cache_read_bulk(self, piece, 1, error);
}

situ_status cache_write_strict(cache *self, const cache_piece *piece, situ_error *error)
{
    SITU_TRY(cache_flush(self, error));
    return cache_write_bulk(self, piece, 1, error);
}
