#include "arrays/store.h"

#include "objects/transfer.h"

enum { COPIED_BYTES = 32 << 20 };

static uint64_t shard_bytes(const resident_array *array)
{
    /* Only an array with elements is ever moved, so this is never 0. */
    return array->shape.size_bytes / shape_rows(&array->shape) * array->shards[0].row_count;
}

static bool cut_at_shards(const resident_array *array, const cache_request *request, transfer_list *pieces)
{
    uint64_t each = shard_bytes(array);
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
static situ_status move_pieces(const actor *self, bool is_write, const transfer_list *pieces)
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

static situ_status move_in_shards(const actor *self, const resident_array *array,
                                  const cache_request *request)
{
    transfer_list pieces = {0};
    situ_status status = cut_at_shards(array, request, &pieces) ? SITU_OK : situ_fail_memory(self->error);
    if (status == SITU_OK && pieces.count)
        status = move_pieces(self, request->is_write, &pieces);
    vector_release(&pieces);
    return status;
}

static situ_status move_in_file(const actor *self, const resident_array *array, const cache_request *request)
{
    return parts_move(&array->parts, request, self->error);
}

static situ_status start(void *context, cache_request *request, situ_error *error)
{
    const resident_array *array = context;
    const actor self = {array->user->session, array->user->env, error};
    bool in_memory = array->shards && !array->shards_are_files;
    if (in_memory)
        SITU_TRY(move_in_shards(&self, array, request));
    if (array->file && (request->is_write || !in_memory))
        SITU_TRY(move_in_file(&self, array, request));
    return SITU_OK;
}

cache_transport store_transport(resident_array *array)
{
    return (cache_transport){.start = start, .context = array, .target_count = 1};
}

typedef situ_status mover(const actor *self, const resident_array *array, const cache_request *request);

/* Whole shards where they fit, since those travel in parallel. */
static situ_status copy_all(const actor *self, const resident_array *array, mover *read, mover *write)
{
    if (!array->shards || array->shape.size_bytes == 0)
        return SITU_OK;
    uint64_t total = array->shape.size_bytes, each = shard_bytes(array);
    uint64_t step = each < COPIED_BYTES ? COPIED_BYTES / each * each : COPIED_BYTES;
    uint8_t *buffer = malloc(step < total ? step : total);
    situ_status status = buffer ? SITU_OK : situ_fail_memory(self->error);
    for (uint64_t done = 0; status == SITU_OK && done < total; done += step) {
        cache_range range = {done, total - done < step ? total - done : step};
        cache_request request = {
            .ranges = &range, .range_count = 1, .data = buffer, .size_bytes = range.size_bytes};
        status = read(self, array, &request);
        request.is_write = true;
        if (status == SITU_OK)
            status = write(self, array, &request);
    }
    free(buffer);
    return status;
}

situ_status store_load(const actor *self, resident_array *array)
{
    return copy_all(self, array, move_in_file, move_in_shards);
}

situ_status store_save(const actor *self, resident_array *array)
{
    return copy_all(self, array, move_in_shards, move_in_file);
}
