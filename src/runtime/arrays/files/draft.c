/*
 * A target is a name in a folder that a draft's file is to take. Folders are told by their identity, so all
 * spellings of a path give one target. Several drafts may want one target, and their files then form a chain
 * from the oldest to the newest. An open of the target gets the newest.
 *
 *     create a.npy, as x    the chain is x
 *     create a.npy, as y    the chain is x, y, and an open gets y
 *     close y               y is renamed to a.npy, and takes x out of the chain
 *     close x               x is in no chain, so it is removed and replaces nothing
 *
 * Had x been closed first, it would have been a.npy until y was. So the later draft wins in either order, and
 * if that one is discarded, the earlier still counts.
 *
 * A draft is spoiled once a write to it is lost, and then never replaces anything. One lock guards all drafts
 * of the process.
 */
#include "runtime/arrays/files/draft.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>
#include <xxhash.h>

#include "base/table.h"
#include "device/files/local_folder.h"
#include "device/files/shard_pattern.h"
#include "runtime/arrays/files/replacement.h"

/* The published files of one target are a chain. One that a later file has replaced is in no chain. */
typedef struct draft_file {
    replacement names;
    file_identity identity;
    draft *owner;
    bool is_chained;
    struct draft_file *older, *newer;
} draft_file;

struct draft {
    device_set *set;
    char *name, *pattern;
    VECTOR(draft_file) files;
    uint64_t surplus_end;
    bool is_published, is_left, is_spoiled;
    TAILQ_ENTRY(draft) link;
};

/* Its bytes are compared, so it has no padding. */
typedef struct {
    file_identity folder;
    char name[NAME_MAX + 1];
} target_key;

/* It is held while files are renamed, so that an open never meets a name that has just gone. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, draft) drafts = TAILQ_HEAD_INITIALIZER(drafts);
static table newest_by_target;

/* By the hash of a target, the file_clock of when a draft last took it or was removed. */
static table changes_by_target;

static target_key key_of(file_identity folder, const char *absolute_path)
{
    target_key key = {.folder = folder};
    const char *name = basename(absolute_path);
    memcpy(key.name, name, strnlen(name, sizeof key.name));
    return key;
}

static draft_file *newest_at(file_identity folder, const char *absolute_path)
{
    target_key key = key_of(folder, absolute_path);
    return table_get(&newest_by_target, &key, sizeof key);
}

static uint64_t hash_of(file_identity folder, const char *absolute_path)
{
    target_key key = key_of(folder, absolute_path);
    return XXH3_64bits(&key, sizeof key);
}

static bool note_change(const replacement *names)
{
    uint64_t hash = hash_of(names->folder, names->target);
    return table_put(&changes_by_target, &hash, sizeof hash, (void *)(uintptr_t)file_clock());
}

/* It needs memory only for a new target. */
static bool set_newest(const replacement *names, draft_file *file)
{
    target_key key = key_of(names->folder, names->target);
    if (!file)
        table_remove(&newest_by_target, &key, sizeof key);
    return !file || table_put(&newest_by_target, &key, sizeof key, file);
}

static void unchain(draft_file *file)
{
    if (!file->is_chained)
        return;
    if (file->older)
        file->older->newer = file->newer;
    if (file->newer)
        file->newer->older = file->older;
    else
        (void)set_newest(&file->names, file->older);
    file->is_chained = false;
}

static void remove_file(const draft_file *file)
{
    situ_error error;
    situ_status status =
        folder_act(file->owner->set, FOLDER_REMOVE, file->names.device, file->names.unfinished, NULL, &error);
    if (status != SITU_OK && status != SITU_NOT_FOUND)
        fprintf(stderr, "situ: warning: %s is of no use, and could not be removed: %s\n",
                file->names.unfinished, error.message);
    (void)note_change(&file->names);
}

typedef enum { DRAFT_DISCARDED, DRAFT_KEPT_UNFINISHED, DRAFT_FINISHED } draft_outcome;

static void destroy(draft *self, draft_outcome outcome)
{
    VECTOR_EACH (file, &self->files) {
        if (outcome == DRAFT_DISCARDED || !file->is_chained)
            remove_file(file);
        while (outcome == DRAFT_FINISHED && file->is_chained && file->older)
            unchain(file->older);
        unchain(file);
        replacement_release(&file->names);
    }
    if (self->is_published)
        TAILQ_REMOVE(&drafts, self, link);
    vector_release(&self->files);
    free(self->name);
    free(self->pattern);
    free(self);
}

void draft_discard(draft *self)
{
    pthread_mutex_lock(&lock);
    destroy(self, DRAFT_DISCARDED);
    pthread_mutex_unlock(&lock);
}

situ_status draft_begin(device_set *set, const char *name, const char *path, draft **out, situ_error *error)
{
    draft *self = malloc(sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (draft){.set = set, .name = strdup(name), .pattern = path_is_pattern(path) ? strdup(path) : NULL};
    if (!self->name || (path_is_pattern(path) && !self->pattern)) {
        draft_discard(self);
        return situ_fail_memory(error);
    }
    *out = self;
    return SITU_OK;
}

situ_status draft_add(draft *self, uint32_t device, const char *path, uint64_t size_bytes, array_file **out,
                      situ_error *error)
{
    if (!vector_reserve(&self->files, self->files.count + 1))
        return situ_fail_memory(error);
    replacement names;
    situ_status status = replacement_plan(self->set, device, path, &names, error);
    device_file_request request = {names.unfinished, device, true, size_bytes, .target = names.target};
    if (self->files.count) {
        request.model = self->files.items[0].names.target;
        request.model_mode = self->files.items[0].names.old_mode;
    }
    if (status == SITU_OK)
        status = file_open(self->set, path, &request, out, error);
    if (status != SITU_OK) {
        replacement_release(&names);
        return status;
    }
    self->files.items[self->files.count++] =
        (draft_file){.names = names, .identity = (*out)->handle->identity, .owner = self};
    return SITU_OK;
}

/* A program that creates one path again and again, and closes none, must not fill the disk. */
static void discard_if_useless(draft *self)
{
    bool is_wanted = !self->is_left;
    for (size_t i = 0; !is_wanted && i < self->files.count; i++)
        is_wanted = self->files.items[i].is_chained && !self->files.items[i].newer;
    if (!is_wanted)
        destroy(self, DRAFT_DISCARDED);
}

static situ_status chain(draft_file *file, situ_error *error)
{
    draft_file *older = newest_at(file->names.folder, file->names.target);
    if (older && older->owner == file->owner)
        return situ_fail(error, SITU_INVALID, "two of its shards lead to the one file %s",
                         file->names.target);
    if (!note_change(&file->names) || !set_newest(&file->names, file))
        return situ_fail_memory(error);
    file->older = older;
    file->is_chained = true;
    if (older)
        older->newer = file;
    return SITU_OK;
}

situ_status draft_publish(draft *self, situ_error *error)
{
    if (self->pattern)
        SITU_TRY(replacement_check_surplus(self->set, self->pattern, self->files.count, &self->surplus_end,
                                           error));
    situ_status status = SITU_OK;
    pthread_mutex_lock(&lock);
    TAILQ_INSERT_TAIL(&drafts, self, link);
    self->is_published = true;
    for (size_t i = 0; status == SITU_OK && i < self->files.count; i++)
        status = chain(&self->files.items[i], error);
    VECTOR_EACH (file, &self->files)
        if (status == SITU_OK && file->older)
            discard_if_useless(file->older->owner);
    pthread_mutex_unlock(&lock);
    return status;
}

static situ_status replace_targets(const draft *self, situ_error *error)
{
    if (self->is_spoiled)
        return situ_fail(error, SITU_UNAVAILABLE, "a write to it failed, so it replaces no file");
    replacement *wanted = malloc(self->files.count * sizeof *wanted);
    if (!wanted)
        return situ_fail_memory(error);
    replacement_batch batch = {self->set, wanted, 0, self->pattern, self->files.count, self->surplus_end};
    VECTOR_EACH (file, &self->files)
        if (file->is_chained)
            wanted[batch.count++] = file->names;
    situ_status status = batch.count ? replacement_make(&batch, error) : SITU_OK;
    free(wanted);
    return status;
}

static situ_status finish(draft *self, situ_error *error)
{
    situ_status status = replace_targets(self, error);
    if (status != SITU_OK)
        situ_error_prefix(error, "%s", self->name);
    bool is_whole = !self->is_spoiled && status != SITU_NOT_FOUND;
    destroy(self, status == SITU_OK ? DRAFT_FINISHED : is_whole ? DRAFT_KEPT_UNFINISHED : DRAFT_DISCARDED);
    return status;
}

situ_status draft_finish(draft *self, situ_error *error)
{
    pthread_mutex_lock(&lock);
    situ_status status = finish(self, error);
    pthread_mutex_unlock(&lock);
    return status;
}

static void report(const draft *self, const char *cause)
{
    if (self->files.items[0].is_chained)
        fprintf(stderr, "situ: %s %s, so it replaces no file; what it has is in %s%s\n", self->name, cause,
                self->files.items[0].names.unfinished,
                self->files.count > 1 ? ", and in such a file for each other shard" : "");
}

/* An earlier draft is an old file too, and so is one that cannot be looked at. */
static bool would_harm(const draft *self)
{
    VECTOR_EACH (file, &self->files) {
        folder_result old;
        situ_error ignored;
        if (file->is_chained && (file->older ||
                                 folder_act(self->set, FOLDER_LOCATE, file->names.device, file->names.target,
                                            &old, &ignored) != SITU_OK ||
                                 old.place.size_bytes))
            return true;
    }
    return self->surplus_end > self->files.count;
}

situ_status draft_abandon(draft *self, situ_error *error)
{
    situ_status status = SITU_OK;
    pthread_mutex_lock(&lock);
    if (self->is_spoiled || !would_harm(self)) {
        status = finish(self, error);
    } else {
        report(self, "was closed by an exception");
        destroy(self, DRAFT_KEPT_UNFINISHED);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void draft_leave(draft *self)
{
    pthread_mutex_lock(&lock);
    self->is_left = true;
    discard_if_useless(self);
    pthread_mutex_unlock(&lock);
}

/* A path that leads nowhere has no draft, and its open will say why. */
static situ_status find(device_set *set, uint32_t device, const char *path, const draft_file **out,
                        situ_error *error)
{
    *out = NULL;
    if (TAILQ_EMPTY(&drafts))
        return SITU_OK;
    folder_result found;
    situ_status status = folder_act(set, FOLDER_LOCATE, device, path, &found, error);
    if (status == SITU_OK)
        *out = newest_at(found.folder, found.place.path);
    return status == SITU_NOT_FOUND || status == SITU_UNAVAILABLE ? SITU_OK : status;
}

static situ_status open_locked(device_set *set, device_file_request request, array_file **out,
                               situ_error *error)
{
    const char *name = request.path;
    const draft_file *file;
    SITU_TRY(find(set, request.device, name, &file, error));
    if (file)
        request = (device_file_request){
            .path = file->names.unfinished, .device = request.device, .target = file->names.target};
    return file_open(set, name, &request, out, error);
}

situ_status drafts_open(device_set *set, device_file_request request, array_file **out, situ_error *error)
{
    pthread_mutex_lock(&lock);
    situ_status status = open_locked(set, request, out, error);
    pthread_mutex_unlock(&lock);
    return status;
}

void drafts_open_together(device_set *set, device_file_attempt *attempts, array_file **out, size_t count)
{
    pthread_mutex_lock(&lock);
    bool has_drafts = !TAILQ_EMPTY(&drafts);
    if (!has_drafts)
        device_files_open(set, attempts, count);
    for (device_file_attempt *next = attempts; next < attempts + count; next++, out++) {
        if (has_drafts)
            next->error.status = open_locked(set, next->request, out, &next->error);
        else if (next->file)
            next->error.status =
                file_adopt(set, next->request.path, &next->request, next->file, out, &next->error);
    }
    pthread_mutex_unlock(&lock);
}

static situ_status find_shard(device_set *set, const char *pattern, uint32_t number, const draft_file **out,
                              situ_error *error)
{
    char *path = pattern_path(pattern, number);
    situ_status status = path ? find(set, number, path, out, error) : situ_fail_memory(error);
    free(path);
    return status;
}

static bool is_shard(const draft_file *file, size_t number)
{
    while (file && !(file->owner->pattern && (size_t)(file - file->owner->files.items) == number))
        file = file->older;
    return file != NULL;
}

/* A draft has a shard for each device. Its first and last tell its pattern from any other. */
situ_status drafts_count_shards(device_set *set, const char *pattern, size_t *count, situ_error *error)
{
    uint32_t highest = device_set_facts(set)->count - 1;
    const draft_file *first = NULL, *last = NULL;
    pthread_mutex_lock(&lock);
    situ_status status = find_shard(set, pattern, 0, &first, error);
    if (first)
        status = find_shard(set, pattern, highest, &last, error);
    *count = is_shard(first, 0) && is_shard(last, highest) ? highest + 1 : 0;
    pthread_mutex_unlock(&lock);
    return status;
}

bool drafts_have_replaced(device_set *set, const array_file *file)
{
    folder_result found;
    situ_error ignored;
    if (folder_act(set, FOLDER_LOCATE, file->device, file->path, &found, &ignored) != SITU_OK)
        return false;
    uint64_t hash = hash_of(found.folder, found.place.path);
    pthread_mutex_lock(&lock);
    uint64_t changed_at = (uintptr_t)table_get(&changes_by_target, &hash, sizeof hash);
    pthread_mutex_unlock(&lock);
    return changed_at > file->opened_at;
}

void drafts_spoil(const extent_list *lost)
{
    draft *each;
    pthread_mutex_lock(&lock);
    TAILQ_FOREACH (each, &drafts, link) {
        VECTOR_EACH (file, &each->files)
            each->is_spoiled |= extents_find(lost, file->identity) != NULL;
    }
    pthread_mutex_unlock(&lock);
}

situ_status drafts_finish_at(const char *path, situ_error *error)
{
    folder_result found;
    if (local_folder_use(&(folder_request){.action = FOLDER_LOCATE, .path = path}, &found, error) != SITU_OK)
        return SITU_OK;
    pthread_mutex_lock(&lock);
    const draft_file *file = newest_at(found.folder, found.place.path);
    situ_status status = file && file->owner->is_left ? finish(file->owner, error) : SITU_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

bool drafts_finish_left(void)
{
    bool is_complete = true;
    pthread_mutex_lock(&lock);
    for (draft *next, *each = TAILQ_FIRST(&drafts); each; each = next) {
        next = TAILQ_NEXT(each, link);
        situ_error error;
        if (each->is_left && finish(each, &error) != SITU_OK) {
            fprintf(stderr, "situ: writes are lost: %s\n", error.message);
            is_complete = false;
        }
    }
    pthread_mutex_unlock(&lock);
    return is_complete;
}

/* The thread that has the lock may be waiting for a node that has died. */
void drafts_report(void)
{
    if (pthread_mutex_timedlock(&lock, &(struct timespec){.tv_sec = time(NULL) + 2}) != 0)
        return;
    const draft *each;
    TAILQ_FOREACH (each, &drafts, link) {
        report(each, "was not closed");
    }
    pthread_mutex_unlock(&lock);
}
