/*
 * Shards divide the rows in order, and each lies at consecutive addresses of its device. So a run of the
 * array's bytes is one transfer for each shard that it touches. With rows of 100 bytes and 4 rows to a shard,
 * bytes 350 to 499 are the last 50 of shard 0 and the first 100 of shard 1.
 *
 * An array without elements may have no shard. Then every device has all of its rows, at any address.
 */
#include "runtime/arrays/stores/shards.h"

bool shards_cut(const array_store *store, staged_run run, transfer_list *pieces)
{
    uint64_t row_bytes = shape_row_bytes(store->shape);
    uint64_t next = run.range.address, end = next + run.range.size_bytes;
    if (!row_bytes)
        return true;
    for (size_t i = store_shard_of(store, next / row_bytes); next < end && i < store->shard_count; i++) {
        const array_shard *shard = &store->shards[i];
        uint64_t shard_end = shard->rows.end * row_bytes;
        transfer piece = {shard->device, shard->address + (next - shard->rows.first * row_bytes),
                          (end < shard_end ? end : shard_end) - next, run.bytes + (next - run.range.address)};
        if (piece.size_bytes && !vector_push(pieces, piece))
            return false;
        next += piece.size_bytes;
    }
    return true;
}

uint64_t shards_address(const array_store *store, store_rows rows)
{
    if (!store->shard_count)
        return 0;
    const array_shard *shard = &store->shards[store_shard_of(store, rows.first)];
    return shard->address - shard->rows.first * shape_row_bytes(store->shape);
}

bool shards_have_rows(const array_store *store, uint32_t device, store_rows rows)
{
    if (!store->shard_count)
        return true;
    const array_shard *shard = &store->shards[store_shard_of(store, rows.first)];
    return shard->device == device && rows.end <= shard->rows.end;
}

situ_status shards_move_staged(const host_thread *self, array_store *store, bool is_write,
                               const staged_run *runs, size_t count)
{
    transfer_list pieces = {0};
    bool is_listed = true;
    for (size_t i = 0; is_listed && i < count; i++)
        is_listed = shards_cut(store, runs[i], &pieces);
    situ_status status = is_listed ? transfer_bytes(self, is_write, &pieces) : situ_fail_memory(self->error);
    vector_release(&pieces);
    return status;
}
