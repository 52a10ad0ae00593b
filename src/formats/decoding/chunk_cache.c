/*
 * A loop reads a chunk in parts, and may read thousands of others in between: a scan in row-major order if
 * chunks span many rows, and a walk down the columns if they do not. So a chunk is kept until all of it has
 * been read, and no longer. A plain scan thus holds hardly any memory, and no order decodes anything twice.
 * Only its *tail* stays a while longer, since the page with the next chunk's start has that too.
 *
 * When memory is full, the chunk that has waited longest moves to a scratch file, from which later reads take
 * just their parts. A loop that wants only a few elements of each chunk would fill the disk for nothing, so
 * that file stays small until a chunk that could not move there is missed. A chunk that was read to its end,
 * but not by a scan, is *spent*. It stays in that file until its place is needed, and moves there too if it
 * shares pages with its neighbours in many rows.
 *
 * A chunk that finds no room there is *trimmed* instead: it keeps a window that starts where its last read
 * ended, or lies mostly before that if its reads go backwards. Windows have up to half of the memory, and are
 * all halved when they need more. So a loop whose open chunks are N times that memory decodes each about N
 * times, and not once for every read.
 */
#include "formats/decoding/chunk_cache.h"

#include <pthread.h>
#include <string.h>

#include "base/table.h"
#include "base/workers.h"
#include "formats/decoding/buffers.h"
#include "formats/decoding/scratch_slots.h"
#include "formats/source/scratch.h"

enum { BOOKKEEPING_BYTES = 256, LEAST_WINDOW_BYTES = 256, MOST_SCRATCH_CHUNKS = 1 << 17 };
enum { TAIL_BYTES = 4096, LEAST_BYTES_FOR_TAIL = 8 * TAIL_BYTES, MEMORY_PER_TAILS = 8 };
enum { STAGES_PER_DECODING = 3, COUNTED_CHUNKS = 1 << 24 };

static const uint64_t first_scratch_bytes = UINT64_C(2) << 30;

/* While it is BUSY, one thread decodes or moves it and all others wait. */
typedef enum {
    CHUNK_BUSY,
    CHUNK_WHOLE,
    CHUNK_IN_SCRATCH,
    CHUNK_SPENT,
    CHUNK_TRIMMED,
    CHUNK_TAIL,
    CHUNK_DROPPED
} chunk_state;

typedef struct {
    chunk_owner *owner;
    uint64_t number;
} chunk_key;

/* It outlasts the bytes of a trimmed chunk. */
typedef struct {
    int64_t unread_bytes;
    uint64_t read_end;
    bool goes_back, is_wanted_again;
} chunk_history;

typedef struct cached_chunk {
    chunk_key key;
    chunk_state state;
    unsigned readers;
    uint8_t *bytes;
    byte_range held; /* what `bytes` has of the chunk */
    byte_range slot; /* in the scratch file; empty if it has none */
    bool is_window;  /* `bytes` is malloc's */
    chunk_history history;
    LIST_ENTRY(cached_chunk) of_owner;
    TAILQ_ENTRY(cached_chunk) in_order;
} cached_chunk;

/* The one that was read longest ago comes first. */
typedef struct {
    TAILQ_HEAD(, cached_chunk) chunks;
    uint64_t size_bytes;
} chunk_queue;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    table by_key;
    chunk_queue whole, trimmed, tails, spent;
    uint64_t memory_bytes; /* the half that is the cache's in any case */
    uint64_t mapped_bytes, decoding_bytes, window_bytes;
    unsigned decoding_count, core_count;
    scratch_slots scratch;
    uint64_t most_scratch_bytes;
    bool has_missed; /* a chunk that the scratch file had no room for */
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER,
           .changed = PTHREAD_COND_INITIALIZER,
           .whole.chunks = TAILQ_HEAD_INITIALIZER(cache.whole.chunks),
           .trimmed.chunks = TAILQ_HEAD_INITIALIZER(cache.trimmed.chunks),
           .tails.chunks = TAILQ_HEAD_INITIALIZER(cache.tails.chunks),
           .spent.chunks = TAILQ_HEAD_INITIALIZER(cache.spent.chunks)};

void chunk_cache_set_limits(decoding_limits limits)
{
    pthread_mutex_lock(&cache.lock);
    cache.core_count = workers_core_count();
    cache.memory_bytes = decoding_memory_bytes(limits, cache.core_count) / 2;
    cache.most_scratch_bytes = limits.scratch_bytes;
    pthread_mutex_unlock(&cache.lock);
}

static int64_t free_memory_bytes(void)
{
    return (int64_t)(2 * cache.memory_bytes - cache.whole.size_bytes - cache.trimmed.size_bytes -
                     cache.decoding_bytes - cache.mapped_bytes);
}

/* A layer of chunks is freed all at once, and the next needs the same buffers. */
static void leave_room_to_buffers(void)
{
    buffers_set_room(free_memory_bytes() > 0 ? (uint64_t)free_memory_bytes() : 0);
}

void chunk_cache_note_mapped(uint64_t mapped_bytes)
{
    pthread_mutex_lock(&cache.lock);
    cache.mapped_bytes = mapped_bytes < cache.memory_bytes ? mapped_bytes : cache.memory_bytes;
    leave_room_to_buffers();
    pthread_mutex_unlock(&cache.lock);
}

static chunk_queue *queue_of(const cached_chunk *chunk)
{
    if (chunk->state == CHUNK_TAIL || chunk->state == CHUNK_SPENT)
        return chunk->state == CHUNK_TAIL ? &cache.tails : &cache.spent;
    return chunk->state == CHUNK_WHOLE ? &cache.whole : chunk->state == CHUNK_TRIMMED ? &cache.trimmed : NULL;
}

/* It goes to the end of its queue, even if the state stays. */
static void set_state(cached_chunk *chunk, chunk_state state)
{
    chunk_queue *queue = queue_of(chunk);
    if (queue) {
        TAILQ_REMOVE(&queue->chunks, chunk, in_order);
        queue->size_bytes -= chunk->held.size_bytes + BOOKKEEPING_BYTES;
    }
    if (chunk->state == CHUNK_BUSY)
        pthread_cond_broadcast(&cache.changed);
    chunk->state = state;
    if ((queue = queue_of(chunk))) {
        TAILQ_INSERT_TAIL(&queue->chunks, chunk, in_order);
        queue->size_bytes += chunk->held.size_bytes + BOOKKEEPING_BYTES;
    }
}

static void free_bytes(cached_chunk *chunk)
{
    leave_room_to_buffers();
    if (chunk->is_window)
        free(chunk->bytes);
    else
        buffers_give(chunk->bytes, chunk->held.size_bytes);
    chunk->bytes = NULL;
}

static void release(cached_chunk *chunk)
{
    free_bytes(chunk);
    if (chunk->slot.size_bytes)
        scratch_slots_give(&cache.scratch, chunk->slot);
    chunk->slot.size_bytes = 0;
}

/* Its last reader drops it again, which frees it. */
static void drop(cached_chunk *chunk)
{
    if (chunk->state != CHUNK_DROPPED) {
        table_remove(&cache.by_key, &chunk->key, sizeof chunk->key);
        LIST_REMOVE(chunk, of_owner);
        set_state(chunk, CHUNK_DROPPED);
    }
    if (chunk->readers)
        return;
    release(chunk);
    free(chunk);
}

static bool take_slot(cached_chunk *chunk)
{
    uint64_t most_bytes = cache.has_missed || cache.most_scratch_bytes < first_scratch_bytes
                              ? cache.most_scratch_bytes
                              : first_scratch_bytes;
    while (cache.scratch.taken_count >= MOST_SCRATCH_CHUNKS ||
           !scratch_slots_take(&cache.scratch, chunk->held.size_bytes, most_bytes, &chunk->slot)) {
        if (TAILQ_EMPTY(&cache.spent.chunks))
            return false;
        drop(TAILQ_FIRST(&cache.spent.chunks));
    }
    return true;
}

static bool move_to_scratch(cached_chunk *chunk)
{
    if (!take_slot(chunk))
        return false;
    set_state(chunk, CHUNK_BUSY);
    int descriptor = cache.scratch.descriptor;
    pthread_mutex_unlock(&cache.lock);
    situ_error ignored;
    bool is_written = scratch_write(descriptor, chunk->slot.address, chunk->bytes, chunk->held.size_bytes,
                                    &ignored) == SITU_OK;
    pthread_mutex_lock(&cache.lock);
    if (!is_written) {
        cache.scratch.room_bytes = 0;
        return false;
    }
    chunk->key.owner->counts.scratch_bytes += chunk->held.size_bytes;
    free_bytes(chunk);
    set_state(chunk, chunk->history.unread_bytes > 0 ? CHUNK_IN_SCRATCH : CHUNK_SPENT);
    return true;
}

/* It has no reader, and keeps only those bytes. */
static void narrow(cached_chunk *chunk, const uint8_t *kept, byte_range window, chunk_state state)
{
    uint8_t *bytes = malloc(window.size_bytes + 1);
    if (!bytes) {
        drop(chunk);
        return;
    }
    memcpy(bytes, kept, window.size_bytes);
    set_state(chunk, CHUNK_BUSY);
    release(chunk);
    chunk->bytes = bytes;
    chunk->held = window;
    chunk->is_window = true;
    set_state(chunk, state);
}

/* One with nothing left in its window stays as a mark, by which its miss is known. */
static void trim(cached_chunk *chunk)
{
    uint64_t end = chunk->held.address + chunk->held.size_bytes;
    uint64_t behind_bytes = chunk->history.goes_back ? cache.window_bytes / 4 * 3 : 0;
    uint64_t start = chunk->history.read_end > chunk->held.address + behind_bytes
                         ? chunk->history.read_end - behind_bytes
                         : chunk->held.address;
    byte_range window = {start, end - start < cache.window_bytes ? end - start : cache.window_bytes};
    narrow(chunk, chunk->bytes + (start - chunk->held.address), window, CHUNK_TRIMMED);
}

static void halve_windows(void)
{
    cache.window_bytes /= 2;
    size_t count = 0;
    cached_chunk *chunk;
    TAILQ_FOREACH (chunk, &cache.trimmed.chunks, in_order)
        count++;
    for (; count; count--) {
        chunk = TAILQ_FIRST(&cache.trimmed.chunks);
        if (chunk->readers)
            set_state(chunk, CHUNK_TRIMMED);
        else
            trim(chunk);
    }
}

static void add_window(cached_chunk *chunk)
{
    if (!cache.trimmed.size_bytes)
        cache.window_bytes = cache.memory_bytes / 4;
    else if (cache.trimmed.size_bytes < cache.memory_bytes / 8 && cache.window_bytes < cache.memory_bytes / 8)
        cache.window_bytes *= 2;
    trim(chunk);
    while (cache.trimmed.size_bytes > cache.memory_bytes / 2) {
        if (cache.window_bytes > LEAST_WINDOW_BYTES)
            halve_windows();
        else
            drop(TAILQ_FIRST(&cache.trimmed.chunks));
    }
}

static cached_chunk *oldest_unread(void)
{
    cached_chunk *chunk = TAILQ_FIRST(&cache.whole.chunks);
    while (chunk && chunk->readers)
        chunk = TAILQ_NEXT(chunk, in_order);
    return chunk;
}

/* One chunk is decoded even if it alone is more than the memory. More than one for each core would gain
 * nothing. */
static void make_room(size_t size_bytes)
{
    while (cache.decoding_count >= cache.core_count ||
           (cache.decoding_count &&
            cache.decoding_bytes + STAGES_PER_DECODING * size_bytes > cache.memory_bytes))
        pthread_cond_wait(&cache.changed, &cache.lock);
    cache.decoding_count++;
    cache.decoding_bytes += STAGES_PER_DECODING * size_bytes;
    for (cached_chunk *chunk; free_memory_bytes() < 0 && (chunk = oldest_unread());) {
        bool is_read = chunk->history.unread_bytes <= 0;
        if ((!is_read || chunk->history.is_wanted_again) && move_to_scratch(chunk))
            continue;
        if (is_read)
            drop(chunk);
        else
            add_window(chunk);
    }
}

static void count_decoding(chunk_key key)
{
    chunk_owner *owner = key.owner;
    size_t index = key.number % COUNTED_CHUNKS / 8;
    while (owner->decoded.count <= index)
        if (!vector_push(&owner->decoded, 0))
            return;
    uint8_t *byte = &owner->decoded.items[index], bit = 1U << key.number % 8;
    owner->counts.chunk_count += !(*byte & bit);
    owner->counts.decode_count++;
    *byte |= bit;
}

static situ_status decode_unlocked(const chunk_read *read, cached_chunk *chunk, situ_error *error)
{
    if (!(chunk->bytes = buffers_take(read->chunk_bytes)))
        return situ_fail_memory(error);
    chunk_workspace room = buffers_take_workspace();
    situ_status status = read->decode(read, &room, chunk->bytes, error);
    buffers_give_workspace(&room);
    return status;
}

static situ_status add(const chunk_read *read, chunk_history history, cached_chunk **out, situ_error *error)
{
    cached_chunk *chunk = malloc(sizeof *chunk);
    chunk_key key = {read->owner, read->number};
    if (!chunk || !table_put(&cache.by_key, &key, sizeof key, chunk)) {
        free(chunk);
        return situ_fail_memory(error);
    }
    *chunk = (cached_chunk){key, CHUNK_BUSY, .held = {0, read->chunk_bytes}, .history = history};
    LIST_INSERT_HEAD(&read->owner->chunks, chunk, of_owner);
    make_room(read->chunk_bytes);
    pthread_mutex_unlock(&cache.lock);
    situ_status status = decode_unlocked(read, chunk, error);
    pthread_mutex_lock(&cache.lock);
    cache.decoding_count--;
    cache.decoding_bytes -= STAGES_PER_DECODING * read->chunk_bytes;
    if (status != SITU_OK) {
        drop(chunk);
        return status;
    }
    count_decoding(key);
    set_state(chunk, CHUNK_WHOLE);
    leave_room_to_buffers();
    *out = chunk;
    return SITU_OK;
}

static cached_chunk *find(const chunk_read *read)
{
    return table_get(&cache.by_key, &(chunk_key){read->owner, read->number}, sizeof(chunk_key));
}

static bool covers(const cached_chunk *chunk, byte_range span)
{
    return chunk && chunk->state != CHUNK_BUSY && span.address >= chunk->held.address &&
           span.address + span.size_bytes <= chunk->held.address + chunk->held.size_bytes;
}

static situ_status find_or_add(const chunk_read *read, cached_chunk **out, situ_error *error)
{
    while ((*out = find(read)) && (*out)->state == CHUNK_BUSY)
        pthread_cond_wait(&cache.changed, &cache.lock);
    if (covers(*out, read->span))
        return SITU_OK;
    bool was_trimmed = *out && (*out)->state == CHUNK_TRIMMED;
    chunk_history history =
        was_trimmed ? (*out)->history : (chunk_history){.unread_bytes = (int64_t)read->useful_bytes};
    read->owner->counts.crowded_count += was_trimmed;
    cache.has_missed |= was_trimmed;
    if (*out)
        drop(*out);
    return add(read, history, out, error);
}

static situ_status read_scratch(int descriptor, uint64_t offset, size_t size_bytes, byte_buffer *to,
                                situ_error *error)
{
    if (!vector_reserve(to, size_bytes))
        return situ_fail_memory(error);
    return dataset_read_exactly(descriptor, offset, to->items, size_bytes, error) == SITU_OK
               ? SITU_OK
               : situ_error_prefix(error, "its scratch file");
}

static void keep_tail(const chunk_read *read, cached_chunk *chunk, const uint8_t *span)
{
    uint64_t size_bytes = read->span.size_bytes < TAIL_BYTES ? read->span.size_bytes : TAIL_BYTES;
    narrow(chunk, span + read->span.size_bytes - size_bytes,
           (byte_range){chunk->history.read_end - size_bytes, size_bytes}, CHUNK_TAIL);
    while (cache.tails.size_bytes > cache.memory_bytes / MEMORY_PER_TAILS)
        drop(TAILQ_FIRST(&cache.tails.chunks));
}

/* If some bytes were read twice, the count runs out early. It then seldom does so exactly. */
static void end_read(const chunk_read *read, cached_chunk *chunk, const uint8_t *span)
{
    chunk->readers--;
    chunk->history.unread_bytes -= (int64_t)read->taken_bytes;
    chunk->history.goes_back |= read->span.address + read->span.size_bytes < chunk->history.read_end;
    chunk->history.read_end = read->span.address + read->span.size_bytes;
    bool is_done = chunk->history.unread_bytes == 0 || (chunk->history.unread_bytes < 0 && read->reaches_end);
    bool is_lost = chunk->state == CHUNK_DROPPED || !span;
    chunk->history.is_wanted_again = read->spans_rows && !read->is_scan && chunk->state == CHUNK_WHOLE;
    if (!is_lost && (!is_done || chunk->state == CHUNK_TAIL || chunk->history.is_wanted_again))
        set_state(chunk, chunk->state);
    else if (!is_lost && !chunk->bytes && !read->is_scan)
        set_state(chunk, CHUNK_SPENT);
    else if (!is_lost && read->reaches_end && !chunk->readers && read->chunk_bytes >= LEAST_BYTES_FOR_TAIL)
        keep_tail(read, chunk, span);
    else
        drop(chunk);
}

/* It lets go of the lock meanwhile. */
static situ_status take_from(const chunk_read *read, cached_chunk *chunk, situ_error *error)
{
    chunk->readers++;
    int descriptor = cache.scratch.descriptor;
    bool is_in_scratch = !chunk->bytes;
    pthread_mutex_unlock(&cache.lock);
    chunk_workspace room = is_in_scratch ? buffers_take_workspace() : (chunk_workspace){0};
    situ_status status = is_in_scratch ? read_scratch(descriptor, chunk->slot.address + read->span.address,
                                                      read->span.size_bytes, room.stages, error)
                                       : SITU_OK;
    const uint8_t *span =
        is_in_scratch ? room.stages->items : chunk->bytes + (read->span.address - chunk->held.address);
    if (status == SITU_OK)
        read->take(read, span);
    pthread_mutex_lock(&cache.lock);
    end_read(read, chunk, status == SITU_OK ? span : NULL);
    if (is_in_scratch)
        buffers_give_workspace(&room);
    return status;
}

situ_status chunk_cache_read(const chunk_read *read, bool *is_missing, situ_error *error)
{
    pthread_mutex_lock(&cache.lock);
    cached_chunk *chunk = find(read);
    bool is_there = covers(chunk, read->span);
    situ_status status = is_there || is_missing ? SITU_OK : find_or_add(read, &chunk, error);
    if (is_missing)
        *is_missing = !is_there;
    if (status == SITU_OK && (is_there || !is_missing))
        status = take_from(read, chunk, error);
    pthread_mutex_unlock(&cache.lock);
    return status;
}

static decoding_counts take_counts(chunk_owner *owner)
{
    decoding_counts counts = owner->counts;
    vector_release(&owner->decoded);
    owner->counts = (decoding_counts){0};
    return counts;
}

decoding_counts chunk_cache_take_counts(chunk_owner *owner)
{
    pthread_mutex_lock(&cache.lock);
    decoding_counts counts = take_counts(owner);
    pthread_mutex_unlock(&cache.lock);
    return counts;
}

/* A read of another array may be moving one of them to the scratch file. */
void chunk_cache_forget(chunk_owner *owner)
{
    pthread_mutex_lock(&cache.lock);
    for (cached_chunk *chunk; (chunk = LIST_FIRST(&owner->chunks));) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misreads LIST_REMOVE */
        if (chunk->state == CHUNK_BUSY)
            pthread_cond_wait(&cache.changed, &cache.lock);
        else
            drop(chunk);
    }
    take_counts(owner);
    cache.has_missed &= cache.by_key.entries != NULL;
    pthread_mutex_unlock(&cache.lock);
}
