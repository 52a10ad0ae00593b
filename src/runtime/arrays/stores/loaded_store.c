#include "runtime/arrays/stores/loaded_store.h"

#include <xxhash.h>

#include "runtime/arrays/files/changes.h"

enum { STEP_BYTES = 32 << 20, BLOCK_BYTES = 4096 };

/* A stretch of the elements, read into a buffer. The visitor may overwrite it. */
typedef struct {
    const host_thread *user;
    resident_array *array;
    byte_range range;
    uint8_t *bytes;
    uint64_t digest; /* of the stretches so far, where that is wanted */
} stretch;

typedef situ_status stretch_visitor(stretch *self);

bool loaded_is_used(const resident_array *array)
{
    return array->file && array->shards && !array->shards_are_files;
}

static cache_request request_for(stretch *self, bool is_write)
{
    return (cache_request){.is_write = is_write,
                           .ranges = &self->range,
                           .range_count = 1,
                           .data = self->bytes,
                           .size_bytes = self->range.size_bytes};
}

/* Whole shards where they fit, since those travel in parallel. */
static situ_status visit_all(stretch *self, store_mover *read, stretch_visitor *visit)
{
    uint64_t total = self->array->shape.size_bytes, each = store_shard_bytes(self->array);
    uint64_t step = each < STEP_BYTES ? STEP_BYTES / each * each : STEP_BYTES;
    self->bytes = malloc(step < total ? step : total);
    situ_status status = self->bytes ? SITU_OK : situ_fail_memory(self->user->error);
    for (uint64_t done = 0; status == SITU_OK && done < total; done += step) {
        self->range = (byte_range){done, total - done < step ? total - done : step};
        cache_request request = request_for(self, false);
        status = read(self->user, self->array, &request);
        if (status == SITU_OK)
            status = visit(self);
    }
    free(self->bytes);
    return status;
}

static void add_to_digest(stretch *self)
{
    self->digest = XXH3_64bits_withSeed(self->bytes, self->range.size_bytes, self->digest);
}

static situ_status send(stretch *self)
{
    cache_request request = request_for(self, true);
    return store_move_in_shards(self->user, self->array, &request);
}

static situ_status digest_and_send(stretch *self)
{
    add_to_digest(self);
    return send(self);
}

situ_status loaded_start_from_file(const host_thread *self, resident_array *array)
{
    stretch all = {.user = self, .array = array};
    SITU_TRY(loaded_is_used(array) ? visit_all(&all, store_move_in_file, digest_and_send) : SITU_OK);
    array->loaded.digest = all.digest;
    return SITU_OK;
}

situ_status loaded_start_with_zeros(const host_thread *self, resident_array *array)
{
    if (loaded_is_used(array) && !(array->loaded.agreed = calloc(array->shape.size_bytes, 1)))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

static void agree(stretch *self)
{
    cache_request request = request_for(self, true);
    store_note_agreed(self->array, &request);
}

static situ_status digest_and_agree(stretch *self)
{
    add_to_digest(self);
    agree(self);
    return SITU_OK;
}

static situ_status agree_and_send(stretch *self)
{
    agree(self);
    return send(self);
}

/* Until now the host has kept only a digest of what it loaded. */
static situ_status start_agreeing(const host_thread *self, resident_array *array)
{
    SITU_TRY(loaded_start_with_zeros(self, array));
    stretch all = {.user = self, .array = array};
    situ_status status = visit_all(&all, store_move_in_file, digest_and_agree);
    if (status == SITU_OK && all.digest != array->loaded.digest) {
        array->loaded.digest = 0; /* A failure would leave the DPUs with some of each. */
        status = visit_all(&all, store_move_in_file, agree_and_send);
    }
    if (status != SITU_OK) {
        free(array->loaded.agreed);
        array->loaded.agreed = NULL;
    }
    return status;
}

static situ_status write_differences(const stretch *self, size_t unit_bytes, store_mover *write)
{
    changed_bytes changed = {self->range, self->bytes, self->array->loaded.agreed + self->range.address,
                             unit_bytes};
    return changes_write(self->user, self->array, &changed, write);
}

static situ_status save_changes(stretch *self)
{
    return write_differences(self, self->array->shape.form.size_bytes, store_move_in_file);
}

situ_status loaded_save(const host_thread *self, resident_array *array)
{
    if (array->loaded.is_ahead)
        SITU_TRY(visit_all(&(stretch){.user = self, .array = array}, store_move_in_shards, save_changes));
    array->loaded.is_ahead = false;
    return SITU_OK;
}

static situ_status send_changes(stretch *self)
{
    return write_differences(self, BLOCK_BYTES, store_move_in_shards);
}

situ_status loaded_refresh(const host_thread *self, resident_array *array)
{
    if (!loaded_is_used(array))
        return SITU_OK;
    if (!array->loaded.agreed)
        return start_agreeing(self, array);
    SITU_TRY(loaded_save(self, array));
    return visit_all(&(stretch){.user = self, .array = array}, store_move_in_file, send_changes);
}
