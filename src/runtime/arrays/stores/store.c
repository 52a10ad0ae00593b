#include "runtime/arrays/stores/store.h"

situ_status store_load(const host_thread *self, array_store *store)
{
    return store->operations->load ? store->operations->load(self, store) : SITU_OK;
}

void store_close(const host_thread *self, array_store *store)
{
    if (store)
        store->operations->close(self, store);
}

situ_status store_move(const host_thread *self, array_store *store, const cache_request *request)
{
    return store->operations->move(self, store, request);
}

situ_status store_make_writable(array_store *store, situ_error *error)
{
    return store->operations->make_writable ? store->operations->make_writable(store, error) : SITU_OK;
}

situ_status store_reconcile(const host_thread *self, array_store *store, store_event event)
{
    return store->operations->reconcile ? store->operations->reconcile(self, store, event) : SITU_OK;
}

bool store_is_durable(const array_store *store)
{
    return store->operations->sync != NULL;
}

situ_status store_sync(const host_thread *self, array_store *store, bool has_written)
{
    return store_is_durable(store) ? store->operations->sync(self, store, has_written) : SITU_OK;
}

size_t store_shard_of(const array_store *store, uint64_t row)
{
    size_t low = 0;
    for (size_t high = store->shard_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (row < store->shards[middle].rows.end)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool store_admits(const array_store *store, uint32_t device)
{
    return !store->operations->admits || store->operations->admits(store, device);
}

bool store_has_rows(const array_store *store, uint32_t device, store_rows rows)
{
    return store->operations->has_rows(store, device, rows);
}

situ_status store_pin(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                      situ_error *error)
{
    return store->operations->pin(store, device, rows, out, error);
}

situ_status store_move_staged(const host_thread *self, array_store *store, bool is_write,
                              const staged_run *runs, size_t count)
{
    return store->operations->move_staged(self, store, is_write, runs, count);
}

bool store_has_other_writers(const array_store *store)
{
    return store->operations->write_changes != NULL;
}

situ_status store_write_changes(array_store *store, const staged_run *run, const uint8_t *old,
                                situ_error *error)
{
    return store->operations->write_changes(store, run, old, error);
}
