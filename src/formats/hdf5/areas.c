/*
 * A round trip to a child costs about as much as inflating 10 kB, so small chunks are fetched in runs, which
 * all threads then decode from. Runs grow as a kernel's read-ahead does: a chunk that follows the end of an
 * earlier run starts one of twice that length, and any other comes alone. So at most half of what is fetched
 * is wasted.
 *
 * All areas are parts of one sparse file in memory. One that grows moves to the file's end and leaves a hole.
 */
#include "formats/hdf5/areas.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FIRST_AREA_BYTES = 1 << 20, KEPT_AREA_BYTES = 8 << 20, SPARE_AREAS = 8, RUN_END_BITS = 8 };

typedef struct {
    shared_area base;
    uint64_t selection; /* 0 if it has no run */
    uint64_t reads, last_use;
    unsigned users;
    bool is_loading;
} entry;

typedef struct {
    uint64_t selection, next_chunk, count;
} run_end;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    int descriptor;
    uint64_t size_bytes, uses;
    size_t count;
    entry entries[HDF5_MOST_AREAS];
    run_end ends[1 << RUN_END_BITS];
} areas = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .descriptor = -1};

static void free_pages(const shared_area *self)
{
    fallocate(areas.descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)self->place.offset,
              (off_t)self->place.size_bytes);
}

/* Past the limit on the size of files, ftruncate would raise a signal. */
static bool extend_file(uint64_t size_bytes)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size_bytes > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    if (areas.descriptor < 0)
        areas.descriptor = memfd_create("situ-hdf5", MFD_CLOEXEC);
    return areas.descriptor >= 0 && ftruncate(areas.descriptor, (off_t)size_bytes) == 0;
}

static situ_status move(shared_area *self, uint64_t wanted_bytes, situ_error *error)
{
    uint64_t size_bytes = FIRST_AREA_BYTES;
    while (size_bytes < wanted_bytes)
        size_bytes *= 2;
    void *bytes = MAP_FAILED;
    if (extend_file(areas.size_bytes + size_bytes))
        bytes = mmap(NULL, size_bytes, PROT_READ, MAP_SHARED, areas.descriptor, (off_t)areas.size_bytes);
    if (bytes == MAP_FAILED)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot share memory with situ-hdf5: %s", strerror(errno));
    if (self->bytes) {
        munmap((void *)self->bytes, self->place.size_bytes);
        free_pages(self);
    }
    self->place = (hdf5_area){(uint64_t)((entry *)self - areas.entries), areas.size_bytes, size_bytes};
    self->bytes = bytes;
    self->shared_memory = areas.descriptor;
    areas.size_bytes += size_bytes;
    return SITU_OK;
}

situ_status areas_grow(shared_area *self, uint64_t size_bytes, situ_error *error)
{
    pthread_mutex_lock(&areas.lock);
    situ_status status = move(self, size_bytes, error);
    pthread_mutex_unlock(&areas.lock);
    return status;
}

/* A few areas may keep chunks that nobody has asked for yet. NULL if all are in use. */
static entry *choose_unused(void)
{
    entry *oldest = NULL;
    size_t unused_count = 0;
    for (entry *next = areas.entries; next < areas.entries + areas.count; next++) {
        if (next->users)
            continue;
        if (!next->selection || next->reads >= next->base.count)
            return next;
        unused_count++;
        if (!oldest || next->last_use < oldest->last_use)
            oldest = next;
    }
    return unused_count < SPARE_AREAS && areas.count < HDF5_MOST_AREAS ? &areas.entries[areas.count++]
                                                                       : oldest;
}

static situ_status claim(entry *self, situ_error *error)
{
    self->selection = 0;
    if (!self->base.bytes)
        SITU_TRY(move(&self->base, FIRST_AREA_BYTES, error));
    self->users = 1;
    self->reads = 1;
    self->last_use = ++areas.uses;
    return SITU_OK;
}

situ_status areas_take(shared_area **out, situ_error *error)
{
    pthread_mutex_lock(&areas.lock);
    entry *self;
    while (!(self = choose_unused()))
        pthread_cond_wait(&areas.has_changed, &areas.lock);
    situ_status status = claim(self, error);
    pthread_mutex_unlock(&areas.lock);
    *out = &self->base;
    return status;
}

static run_end *end_before(uint64_t selection, uint64_t chunk)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return &areas.ends[(selection * golden_ratio + chunk) * golden_ratio >> (64 - RUN_END_BITS)];
}

static void note_end(const entry *self)
{
    uint64_t next_chunk = self->base.first + self->base.count;
    *end_before(self->selection, next_chunk) = (run_end){self->selection, next_chunk, self->base.count};
}

static void start_run(entry *self, uint64_t selection, uint64_t chunk, uint64_t most)
{
    const run_end *end = end_before(selection, chunk);
    uint64_t count = end->selection == selection && end->next_chunk == chunk ? 2 * end->count : 1;
    self->selection = selection;
    self->is_loading = true;
    self->base.first = chunk;
    self->base.count = count < most ? count : most;
    note_end(self);
}

static entry *find_run(uint64_t selection, uint64_t chunk)
{
    for (entry *next = areas.entries; next < areas.entries + areas.count; next++)
        if (next->selection == selection && chunk - next->base.first < next->base.count)
            return next;
    return NULL;
}

situ_status areas_find(uint64_t selection, uint64_t chunk, uint64_t most, shared_area **out, bool *is_new,
                       situ_error *error)
{
    pthread_mutex_lock(&areas.lock);
    entry *found, *unused = NULL;
    while ((found = find_run(selection, chunk)) ? found->is_loading : !(unused = choose_unused()))
        pthread_cond_wait(&areas.has_changed, &areas.lock);
    situ_status status = SITU_OK;
    if (found) {
        found->users++;
        found->reads++;
        found->last_use = ++areas.uses;
    } else if ((status = claim(unused, error)) == SITU_OK) {
        start_run(unused, selection, chunk, most);
    }
    pthread_mutex_unlock(&areas.lock);
    *is_new = !found;
    *out = found ? &found->base : &unused->base;
    return status;
}

void areas_publish(shared_area *area, const hdf5_piece *pieces, uint64_t count)
{
    entry *self = (entry *)area;
    memcpy(area->pieces, pieces, count * sizeof *pieces);
    pthread_mutex_lock(&areas.lock);
    area->count = count;
    self->is_loading = false;
    if (count)
        note_end(self);
    pthread_mutex_unlock(&areas.lock);
    pthread_cond_broadcast(&areas.has_changed);
}

void areas_give_back(shared_area *area)
{
    pthread_mutex_lock(&areas.lock);
    bool may_be_awaited = --((entry *)area)->users == 0 && areas.count == HDF5_MOST_AREAS;
    pthread_mutex_unlock(&areas.lock);
    if (may_be_awaited)
        pthread_cond_broadcast(&areas.has_changed);
}

void areas_forget(uint64_t selection)
{
    pthread_mutex_lock(&areas.lock);
    for (entry *next = areas.entries; next < areas.entries + areas.count; next++) {
        if (next->selection == selection)
            next->selection = 0;
        if (!next->selection && !next->users && next->base.place.size_bytes > KEPT_AREA_BYTES)
            free_pages(&next->base);
    }
    pthread_mutex_unlock(&areas.lock);
}
