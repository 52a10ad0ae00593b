#include "runtime/arrays/stores/store.h"

#include <string.h>

#include "runtime/core/transfer.h"

uint64_t store_shard_bytes(const resident_array *array)
{
    return array->shape.size_bytes / shape_rows(&array->shape) * array->shards[0].row_count;
}

static bool cut_at_shards(const resident_array *array, const cache_request *request, transfer_list *pieces)
{
    uint64_t each = store_shard_bytes(array);
    uint8_t *data = request->data;
    for (size_t i = 0; i < request->range_count; i++) {
        uint64_t end = request->ranges[i].address + request->ranges[i].size_bytes;
        for (uint64_t next = request->ranges[i].address; next < end;) {
            const array_shard *shard = &array->shards[next / each];
            uint64_t offset = next % each;
            uint64_t size_bytes = end - next < each - offset ? end - next : each - offset;
            if (!vector_push(pieces,
                             (transfer){shard->device->number, shard->address + offset, size_bytes, data}))
                return false;
            data += size_bytes;
            next += size_bytes;
        }
    }
    return true;
}

/* Owns every device from the lowest to the highest that the pieces name. */
static situ_status move_pieces(const host_thread *self, bool is_write, const transfer_list *pieces)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    VECTOR_EACH (piece, pieces) {
        lowest = piece->device < lowest ? piece->device : lowest;
        highest = piece->device > highest ? piece->device : highest;
    }
    remote *const *devices = self->session->remotes + lowest;
    size_t count = highest - lowest + 1;
    session_lock(self->session);
    situ_status status = remote_acquire(self, devices, count);
    if (status == SITU_OK) {
        session_unlock(self->session);
        status = transfer_bytes(self, is_write, pieces);
        session_lock(self->session);
        remote_release(self, devices, count);
    }
    session_unlock(self->session);
    return status;
}

situ_status store_move_in_shards(const host_thread *self, const resident_array *array,
                                 const cache_request *request)
{
    transfer_list pieces = {0};
    situ_status status = cut_at_shards(array, request, &pieces) ? SITU_OK : situ_fail_memory(self->error);
    if (status == SITU_OK && pieces.count)
        status = move_pieces(self, request->is_write, &pieces);
    vector_release(&pieces);
    return status;
}

situ_status store_move_in_file(const host_thread *self, const resident_array *array,
                               const cache_request *request)
{
    return parts_move(&array->parts, request, self->error);
}

void store_note_agreed(const resident_array *array, const cache_request *request)
{
    const uint8_t *data = request->data;
    for (size_t i = 0; i < request->range_count; data += request->ranges[i++].size_bytes)
        memcpy(array->loaded.agreed + request->ranges[i].address, data, request->ranges[i].size_bytes);
}

/* The file is written first, so that a write which it refuses is nowhere. */
static situ_status start(void *context, cache_request *request, situ_error *error)
{
    const resident_array *array = context;
    const host_thread self = {array->user->session, array->user->env, error};
    bool in_memory = array->shards && !array->shards_are_files;
    if (array->file && (request->is_write || !in_memory))
        SITU_TRY(store_move_in_file(&self, array, request));
    if (in_memory)
        SITU_TRY(store_move_in_shards(&self, array, request));
    if (request->is_write && array->loaded.agreed)
        store_note_agreed(array, request);
    return SITU_OK;
}

cache_transport store_transport(resident_array *array)
{
    return (cache_transport){.start = start, .context = array, .target_count = 1};
}
