/*
 * One file takes its old one's place by one rename. Several cannot be renamed at once, so shard 0 stands for
 * them all: an array that lacks it does not open. While shard 0 is there, the others are all old or all new.
 *
 *   1. Move the old shard 0 aside, to a name with ".replaced-" in it.
 *   2. Move aside the surplus: old shards with higher numbers than the new array has.
 *   3. For each other shard, move the old one aside and the new one in.
 *   4. Move the new shard 0 in.
 *   5. Remove the old files.
 *
 * The folders are synced after steps 1, 3 and 4, so that a crash keeps that order. A journal lists the
 * renames, and a failure before step 5 undoes them from last to first. Processes take turns at all this, by a
 * lock on the name of shard 0.
 */
#include "runtime/arrays/files/replacement.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "base/clock.h"
#include "device/files/shard_pattern.h"
#include "runtime/arrays/files/shard_listing.h"

/* Of a long name, so much is kept that the new name fits any file system. */
enum { KEPT_NAME_BYTES = 100 };

enum { LOCK_WAIT_SECONDS = 30, MOST_PAUSE_NANOS = 20 * 1000 * 1000 };

typedef enum { MOVED_IN, MOVED_TO_REMOVE, MOVED_TO_KEEP } move_kind;

typedef struct {
    move_kind kind;
    uint32_t device;
    char *from, *to;
} file_move;

typedef struct {
    const replacement_batch *batch;
    VECTOR(file_move) moves;
    situ_error *error;
} journal;

/* As in "a.npy.unfinished-0123456789abcdef". A name is not cut inside a character of UTF-8. */
static char *name_beside(const char *path, const char *state)
{
    const char *name = basename(path);
    size_t kept = strnlen(name, KEPT_NAME_BYTES);
    while (kept && (name[kept] & 0xc0) == 0x80)
        kept--;
    uint64_t tag;
    char *made;
    if (getrandom(&tag, sizeof tag, 0) != sizeof tag ||
        asprintf(&made, "%.*s.%s-%016" PRIx64, (int)(name + kept - path), path, state, tag) < 0)
        return NULL;
    return made;
}

situ_status replacement_plan(device_set *set, uint32_t device, const char *path, replacement *out,
                             situ_error *error)
{
    *out = (replacement){.device = device};
    folder_result found;
    SITU_TRY(folder_act(set, FOLDER_LOCATE, device, path, &found, error));
    SITU_TRY(folder_act(set, FOLDER_CHECK_REPLACEABLE, device, path, NULL, error));
    out->folder = found.folder;
    out->old_mode = (uint32_t)found.place.mode;
    out->target = strdup(found.place.path);
    out->unfinished = name_beside(found.place.path, "unfinished");
    return out->target && out->unfinished ? SITU_OK : situ_fail_memory(error);
}

void replacement_release(replacement *self)
{
    free(self->unfinished);
    free(self->target);
}

situ_status replacement_check_surplus(device_set *set, const char *pattern, size_t shard_count,
                                      uint64_t *surplus_end, situ_error *error)
{
    shard_listing old;
    situ_status status = shard_listing_make(set, pattern, shard_count, &old, error);
    for (size_t i = 0; status == SITU_OK && i < old.shards.count; i++) {
        char *path = pattern_path(pattern, old.shards.items[i].number);
        if (!path)
            status = situ_fail_memory(error);
        else if (folder_act(set, FOLDER_CHECK_REPLACEABLE, old.shards.items[i].view, path, NULL, error) !=
                 SITU_OK)
            status = situ_error_prefix(error, "old shard %s", path);
        free(path);
    }
    *surplus_end = shard_listing_end(&old);
    shard_listing_release(&old);
    return status;
}

static situ_status rename_file(device_set *set, uint32_t device, const char *from, const char *to,
                               situ_error *error)
{
    if (device_use_folder(set, &(folder_request){FOLDER_RENAME, device, from, to, 0}, NULL, error) != SITU_OK)
        return situ_error_prefix(error, "%s", from);
    return SITU_OK;
}

/* It takes the two names, which may be NULL for want of memory. An old file need not be there. */
static situ_status make_move(journal *self, file_move move)
{
    situ_status status = move.from && move.to && vector_reserve(&self->moves, self->moves.count + 1)
                             ? rename_file(self->batch->set, move.device, move.from, move.to, self->error)
                             : situ_fail_memory(self->error);
    if (status == SITU_OK) {
        self->moves.items[self->moves.count++] = move;
        return SITU_OK;
    }
    free(move.from);
    free(move.to);
    return status == SITU_NOT_FOUND && move.kind != MOVED_IN ? SITU_OK : status;
}

static situ_status move_aside(journal *self, move_kind kind, uint32_t device, char *path)
{
    return make_move(self, (file_move){kind, device, path, path ? name_beside(path, "replaced") : NULL});
}

static situ_status move_in(journal *self, const replacement *file)
{
    return make_move(self,
                     (file_move){MOVED_IN, file->device, strdup(file->unfinished), strdup(file->target)});
}

static bool is_beside(const file_move *one, const file_move *other)
{
    size_t folder_bytes = (size_t)(basename(one->to) - one->to);
    return one->device == other->device && strncmp(one->to, other->to, folder_bytes) == 0 &&
           !strchr(other->to + folder_bytes, '/');
}

/* Syncs the folders of the moves from that one on. A folder with no news costs little. */
static situ_status sync_moves(const journal *self, size_t first)
{
    for (size_t i = first; i < self->moves.count; i++) {
        const file_move *move = &self->moves.items[i];
        if (i == first || !is_beside(move, move - 1))
            SITU_TRY(folder_act(self->batch->set, FOLDER_SYNC, move->device, move->to, NULL, self->error));
    }
    return SITU_OK;
}

/* A file past a gap in the numbers, or one that was made after the new shards, may be no old shard at all. */
static situ_status move_surplus_aside(journal *self, const shard_listing *surplus)
{
    uint64_t joining_end = self->batch->shard_count;
    VECTOR_EACH (shard, &surplus->shards) {
        joining_end += shard->number == joining_end && joining_end < self->batch->surplus_end;
        SITU_TRY(move_aside(self, shard->number < joining_end ? MOVED_TO_REMOVE : MOVED_TO_KEEP, shard->view,
                            pattern_path(self->batch->pattern, shard->number)));
    }
    return SITU_OK;
}

static situ_status exchange(journal *self, const shard_listing *surplus)
{
    const replacement *files = self->batch->files;
    SITU_TRY(move_aside(self, MOVED_TO_REMOVE, files[0].device, strdup(files[0].target)));
    SITU_TRY(sync_moves(self, 0));
    size_t synced = self->moves.count;
    SITU_TRY(move_surplus_aside(self, surplus));
    for (size_t i = 1; i < self->batch->count; i++) {
        SITU_TRY(move_aside(self, MOVED_TO_REMOVE, files[i].device, strdup(files[i].target)));
        SITU_TRY(move_in(self, &files[i]));
    }
    SITU_TRY(sync_moves(self, synced));
    SITU_TRY(move_in(self, &files[0]));
    return sync_moves(self, self->moves.count - 1);
}

/* It stops at a failure, so that shard 0 never comes back to a mixture. */
static void undo(const journal *self)
{
    for (size_t i = self->moves.count; i-- > 0;) {
        const file_move *move = &self->moves.items[i];
        situ_error failure;
        if (rename_file(self->batch->set, move->device, move->to, move->from, &failure) != SITU_OK) {
            situ_error_prefix(self->error, "the old shards are left under names with \".replaced-\"");
            return;
        }
    }
}

static void remove_old(const journal *self)
{
    VECTOR_EACH (move, &self->moves) {
        situ_error failure = {.message =
                                  "it has a shard's name, but is newer than the array or follows a gap"};
        if (move->kind == MOVED_TO_KEEP ||
            (move->kind == MOVED_TO_REMOVE &&
             folder_act(self->batch->set, FOLDER_REMOVE, move->device, move->to, NULL, &failure) != SITU_OK))
            fprintf(stderr, "situ: warning: the old %s is now %s: %s\n", move->from, move->to,
                    failure.message);
    }
}

static situ_status replace_all(const replacement_batch *batch, const shard_listing *surplus,
                               situ_error *error)
{
    journal self = {.batch = batch, .error = error};
    situ_status status = exchange(&self, surplus);
    (status == SITU_OK ? remove_old : undo)(&self);
    VECTOR_EACH (move, &self.moves) {
        free(move->from);
        free(move->to);
    }
    vector_release(&self.moves);
    return status;
}

static situ_status replace(const replacement_batch *batch, situ_error *error)
{
    shard_listing surplus = {0};
    situ_status status =
        batch->pattern ? shard_listing_make(batch->set, batch->pattern, batch->shard_count, &surplus, error)
                       : SITU_OK;
    const replacement *first = batch->files;
    bool is_single = batch->count == 1 && !surplus.shards.count;
    if (status == SITU_OK)
        status = is_single ? rename_file(batch->set, first->device, first->unfinished, first->target, error)
                           : replace_all(batch, &surplus, error);
    shard_listing_release(&surplus);
    if (status != SITU_OK)
        return status == SITU_NOT_FOUND ? status : situ_error_prefix(error, "it keeps its unfinished name");
    return is_single ? folder_act(batch->set, FOLDER_SYNC, first->device, first->target, NULL, error)
                     : SITU_OK;
}

/* The clock's last digits vary the pauses, or two processes might refuse each other again and again. */
static situ_status lock(device_set *set, const replacement *first, situ_error *error)
{
    uint64_t deadline = clock_nanos() + (uint64_t)LOCK_WAIT_SECONDS * NANOS_PER_SECOND;
    for (;;) {
        situ_status status = folder_act(set, FOLDER_LOCK, first->device, first->target, NULL, error);
        uint64_t now = clock_nanos();
        if (status != SITU_LIMIT || now > deadline)
            return status;
        nanosleep(&(struct timespec){.tv_nsec = (long)(now % 1000) * (MOST_PAUSE_NANOS / 1000)}, NULL);
    }
}

situ_status replacement_make(const replacement_batch *batch, situ_error *error)
{
    const replacement *first = batch->files;
    if (!batch->pattern)
        return replace(batch, error);
    if (lock(batch->set, first, error) != SITU_OK)
        return situ_error_prefix(error, "it keeps its unfinished name: %s", first->unfinished);
    situ_status status = replace(batch, error);
    situ_error ignored; /* a node that cannot be reached has ended, and so has its lock */
    (void)folder_act(batch->set, FOLDER_UNLOCK, first->device, first->target, NULL, &ignored);
    return status;
}
