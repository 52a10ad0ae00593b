/*
 * Offsets and addresses are the same in both stores, so only rows need translating. A new row that lies
 * across an edge of the original's shards becomes a shard of its own, which no device can pin. With shards
 * of 10 bytes and new rows of 4:
 *
 *     original   |  device 0         |  device 1         |
 *     rows       | 0     | 1     | 2     | 3     | 4     |
 *     shards     | device 0      | split | device 1      |
 */
#include "runtime/arrays/stores/reshaped_store.h"

typedef struct {
    array_store base;
    array_store *original;
    store_operations operations;
    array_shard shards[];
} reshaped_store;

static array_store *original_of(const array_store *store)
{
    return ((const reshaped_store *)store)->original;
}

/* The rows of the original that hold those. */
static store_rows original_rows(const array_store *store, store_rows rows)
{
    uint64_t own = shape_row_bytes(store->shape), other = shape_row_bytes(original_of(store)->shape);
    return other ? (store_rows){rows.first * own / other, (rows.end * own + other - 1) / other}
                 : (store_rows){0};
}

static situ_status move(const host_thread *self, array_store *store, const cache_request *request)
{
    return store_move(self, original_of(store), request);
}

static situ_status move_staged(const host_thread *self, array_store *store, bool is_write,
                               const staged_run *runs, size_t count)
{
    return store_move_staged(self, original_of(store), is_write, runs, count);
}

static bool has_rows(const array_store *store, uint32_t device, store_rows rows)
{
    return store_has_rows(original_of(store), device, original_rows(store, rows));
}

static situ_status pin(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                       situ_error *error)
{
    return store_pin(original_of(store), device, original_rows(store, rows), out, error);
}

static bool admits(const array_store *store, uint32_t device)
{
    return store_admits(original_of(store), device);
}

static situ_status write_changes(array_store *store, const staged_run *run, const uint8_t *old,
                                 situ_error *error)
{
    return store_write_changes(original_of(store), run, old, error);
}

static void close_store(const host_thread *self, array_store *store)
{
    (void)self;
    free(store);
}

/* Each of the original's shards gives at most two: its whole rows, and one that starts in it and goes on. */
static size_t cut_shards(const array_store *original, uint64_t row_bytes, array_shard *shards)
{
    size_t count = 0;
    uint64_t row = 0;
    for (size_t i = 0; i < original->shard_count; i++) {
        const array_shard *shard = &original->shards[i];
        uint64_t end = shard->rows.end * shape_row_bytes(original->shape);
        const uint64_t ends[] = {end / row_bytes, (end + row_bytes - 1) / row_bytes};
        for (size_t k = 0; k < 2; k++) {
            if (ends[k] > row) {
                shards[count++] = (array_shard){{row, ends[k]}, .device = shard->device};
                row = ends[k];
            }
        }
    }
    return count;
}

situ_status reshaped_store_create(array_store *original, const array_shape *shape, array_store **out,
                                  situ_error *error)
{
    reshaped_store *store = malloc(sizeof *store + 2 * original->shard_count * sizeof *store->shards);
    if (!store)
        return situ_fail_memory(error);
    store->original = original;
    store->operations = (store_operations){
        .move = move,
        .move_staged = move_staged,
        .has_rows = has_rows,
        .pin = pin,
        .close = close_store,
        .admits = admits,
        .write_changes = store_has_other_writers(original) ? write_changes : NULL,
    };
    store->base = *original;
    store->base.operations = &store->operations;
    store->base.shape = shape;
    store->base.shards = store->shards;
    store->base.shard_count =
        shape->size_bytes ? cut_shards(original, shape_row_bytes(shape), store->shards) : 0;
    *out = &store->base;
    return SITU_OK;
}
