/*
 * The file stays on its disk. The host reads and writes it by messages, and a device pins rows by mapping it.
 * Both go through one page cache, so there is no copy to keep in step. The store has no shards: a loop may
 * run on any node that sees the same bytes as node 0 (file_reaches).
 */
#include "runtime/arrays/stores/file_store.h"

#include "runtime/arrays/files/draft.h"
#include "runtime/arrays/stores/changes.h"

/* It bounds the memory of a node too busy to drop pages during a launch (device/paging/residency.h). */
enum { MOST_PINNED_BYTES = 64 << 20 };

situ_status file_store_move(const host_thread *self, array_store *store, const cache_request *request)
{
    return parts_move(&store->files.parts, request, self->error);
}

situ_status file_store_make_writable(array_store *store, situ_error *error)
{
    if (store->files.read_only_reason)
        return situ_fail(error, SITU_INVALID, "%s", store->files.read_only_reason);
    VECTOR_EACH (part, &store->files.parts)
        SITU_TRY(file_make_writable(part->file, error));
    return SITU_OK;
}

typedef struct {
    const file_part_list *parts;
    situ_error *error;
} part_writer;

static situ_status write_parts(void *context, const cache_request *request)
{
    const part_writer *writer = context;
    return parts_move(writer->parts, request, writer->error);
}

situ_status file_store_write_changes(array_store *store, const staged_run *run, const uint8_t *old,
                                     situ_error *error)
{
    changed_bytes changed = {run->range, run->bytes, old, store->shape->form.size_bytes};
    return changes_write(&changed, write_parts, &(part_writer){&store->files.parts, error}, error);
}

/* Tries all, and gives the first failure. A program that replaces a file itself has given the old one up. */
situ_status file_store_sync(const host_thread *self, array_store *store, bool has_written)
{
    situ_status status = SITU_OK;
    VECTOR_EACH (part, &store->files.parts) {
        situ_error later;
        situ_status synced = file_sync(part->file, status == SITU_OK ? self->error : &later);
        if (synced == SITU_NOT_FOUND &&
            (!has_written || drafts_have_replaced(self->session->devices, part->file)))
            continue;
        status = status == SITU_OK ? synced : status;
    }
    return status;
}

static const file_part *part_of(const array_store *store)
{
    return store->files.parts.items;
}

static situ_status move_staged(const host_thread *self, array_store *store, bool is_write,
                               const staged_run *runs, size_t count)
{
    const file_part *part = part_of(store);
    for (const staged_run *run = runs; run < runs + count; run++) {
        uint64_t offset = part->offset + run->range.address;
        SITU_TRY(is_write ? file_write(part->file, offset, run->bytes, run->range.size_bytes, self->error)
                          : file_read(part->file, offset, run->bytes, run->range.size_bytes, self->error));
    }
    return SITU_OK;
}

static bool admits(const array_store *store, uint32_t device)
{
    return file_reaches(part_of(store)->file, device);
}

/* A file is mapped whole, and a process has addresses for 128 TiB. */
static bool has_rows(const array_store *store, uint32_t device, store_rows rows)
{
    (void)device;
    (void)rows;
    return store->shape->size_bytes <= UINT64_C(32) << 40;
}

static situ_status pin(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                       situ_error *error)
{
    (void)rows;
    uint64_t address;
    SITU_TRY(file_address(part_of(store)->file, device, &address, error));
    *out = (pinned_rows){address + part_of(store)->offset, .is_in_file = true};
    return SITU_OK;
}

void file_store_close(const host_thread *self, array_store *store)
{
    (void)self;
    file_set_close(&store->files);
    free(store);
}

void file_store_start(array_store *store, const store_operations *operations, const array_shape *shape,
                      file_set *files)
{
    *store = (array_store){operations, shape, .most_pinned_bytes = MOST_PINNED_BYTES, .files = *files};
    *files = (file_set){0};
}

situ_status file_store_create(const array_shape *shape, file_set *files, array_store **out, situ_error *error)
{
    static const store_operations operations = {
        .move = file_store_move,
        .move_staged = move_staged,
        .has_rows = has_rows,
        .pin = pin,
        .close = file_store_close,
        .admits = admits,
        .make_writable = file_store_make_writable,
        .write_changes = file_store_write_changes,
        .sync = file_store_sync,
    };
    array_store *store = malloc(sizeof *store);
    if (!store)
        return situ_fail_memory(error);
    file_store_start(store, &operations, shape, files);
    *out = store;
    return SITU_OK;
}
