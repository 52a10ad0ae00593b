/*
 * Each file is a shard, which the device that has it maps for as long as the store lasts. A device may have
 * any number of them, and they may differ in size. The host uses the files, as in file_store.c, and a loop
 * uses the mappings, as in heap_store.c.
 */
#include "runtime/arrays/stores/shard_file_store.h"

#include "runtime/arrays/stores/file_store.h"
#include "runtime/arrays/stores/shards.h"

typedef struct {
    array_store base;
    array_shard shards[];
} shard_file_store;

static situ_status pin(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                       situ_error *error)
{
    (void)device;
    (void)error;
    *out = (pinned_rows){shards_address(store, rows), .is_in_file = true};
    return SITU_OK;
}

static const store_operations operations = {
    .move = file_store_move,
    .move_staged = shards_move_staged,
    .has_rows = shards_have_rows,
    .pin = pin,
    .close = file_store_close,
    .make_writable = file_store_make_writable,
    .write_changes = file_store_write_changes,
    .sync = file_store_sync,
};

static situ_status map_all(const file_part_list *parts, array_shard *shards, situ_error *error)
{
    uint64_t row = 0;
    for (size_t i = 0; i < parts->count; row += parts->items[i++].row_count) {
        const file_part *part = &parts->items[i];
        uint64_t address;
        SITU_TRY(file_address(part->file, part->file->device, &address, error));
        shards[i] = (array_shard){{row, row + part->row_count}, part->file->device, address + part->offset};
    }
    return SITU_OK;
}

situ_status shard_file_store_create(const array_shape *shape, file_set *files, array_store **out,
                                    situ_error *error)
{
    size_t count = files->parts.count;
    shard_file_store *store = malloc(sizeof *store + count * sizeof *store->shards);
    situ_status status = store ? map_all(&files->parts, store->shards, error) : situ_fail_memory(error);
    if (status != SITU_OK) {
        free(store);
        return status;
    }
    file_store_start(&store->base, &operations, shape, files);
    store->base.shards = store->shards;
    store->base.shard_count = count;
    *out = &store->base;
    return SITU_OK;
}
