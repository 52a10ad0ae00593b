#include "pgas/shared.h"

size_t shared_count_owned(const shared_array *array, uint32_t rank, size_t end)
{
    element_place next = shared_locate(array, end);
    if (rank == next.owner)
        return next.local_index;
    return next.local_index - next.phase + (rank < next.owner ? array->block : 0);
}

situ_status shared_check(const shared_array *array, size_t first, size_t count, situ_error *error)
{
    if (!array)
        return situ_fail(error, SITU_INVALID, "the array is NULL");
    if (!array->segments)
        return situ_fail(error, SITU_INVALID, "array %zu has been freed", array->number);
    if (first <= array->count && count <= array->count - first)
        return SITU_OK;
    if (count == 1)
        return situ_fail(error, SITU_INVALID, "index %zu is out of range for array %zu of %zu elements",
                         first, array->number, array->count);
    return situ_fail(error, SITU_INVALID,
                     "%zu elements from index %zu are out of range for array %zu of %zu elements", count,
                     first, array->number, array->count);
}

static situ_status take_slot(shared_array *array, situ_error *error)
{
    while (array->slot < pgas.slots.count && pgas.slots.items[array->slot])
        array->slot++;
    if (array->slot >> (64 - SLOT_SHIFT))
        return situ_fail(error, SITU_LIMIT, "more than %zu arrays are allocated", array->slot);
    if (array->slot == pgas.slots.count && !vector_push(&pgas.slots, NULL))
        return situ_fail_memory(error);
    pgas.slots.items[array->slot] = array;
    return server_expose(pgas.client.server, array->slot, array->local) ? SITU_OK : situ_fail_memory(error);
}

static situ_status lay_out(shared_array *array, situ_error *error)
{
    if (!array->element_bytes || array->element_bytes > MAX_TRANSFER_BYTES)
        return situ_fail(error, SITU_INVALID, "an element has %zu bytes, and must have from 1 to %d",
                         array->element_bytes, MAX_TRANSFER_BYTES);
    if (shared_count_owned(array, 0, array->count) >= ((uint64_t)1 << SLOT_SHIFT) / array->element_bytes)
        return situ_fail(error, SITU_LIMIT, "%zu elements of %zu bytes need 2^%d bytes or more on one rank",
                         array->count, array->element_bytes, SLOT_SHIFT);
    size_t local_count = shared_count_owned(array, pgas.rank, array->count);
    array->local = calloc(local_count ? local_count : 1, array->element_bytes);
    array->segments = calloc(pgas.ranks, sizeof(cache_segment));
    array->runs = calloc(SITU_LOCAL_RUNS, sizeof(situ_local_run));
    if (!array->runs || !array->local || !array->segments)
        return situ_fail(error, SITU_NO_MEMORY, "no memory for this rank's %zu bytes",
                         local_count * array->element_bytes);
    SITU_TRY(take_slot(array, error));
    for (uint32_t rank = 0; rank < pgas.ranks; rank++)
        array->segments[rank] =
            (cache_segment){rank, (uint64_t)array->slot << SLOT_SHIFT,
                            shared_count_owned(array, rank, array->count) * array->element_bytes};
    return SITU_OK;
}

static situ_status allocate(size_t count, size_t size, size_t block, situ_shared **out, situ_error *error)
{
    uint64_t values[COLLECTIVE_VALUES] = {count, size, block};
    shared_array *array = ARENA_NEW(&pgas.handles, shared_array, 1);
    if (!array)
        return runtime_agree(COLLECTIVE_ALLOC, values, situ_fail_memory(error), error);
    size_t whole = count ? count : 1;
    *array = (shared_array){.count = count,
                            .element_bytes = size,
                            .block = block && block < whole ? block : whole,
                            .number = pgas.array_count};
    situ_status status = runtime_agree(COLLECTIVE_ALLOC, values, lay_out(array, error), error);
    if (status != SITU_OK) {
        runtime_release_array(array);
        return status;
    }
    pgas.array_count++;
    runtime_show_runs(array);
    *out = &array->handle;
    return SITU_OK;
}

situ_shared *situ_shared_alloc(size_t count, size_t size, size_t block)
{
    situ_shared *array = NULL;
    RUNTIME_CALL(__func__, allocate(count, size, block, &array, &error));
    return array;
}

/* The slot will be used again, so no block of it may stay in a cache, nor any fetch of it under way. */
static situ_status release(shared_array *array, situ_error *error)
{
    SITU_TRY(shared_check(array, 0, 0, error));
    runtime_close_runs();
    SITU_TRY(runtime_agree(COLLECTIVE_FREE, (uint64_t[COLLECTIVE_VALUES]){array->number},
                           cache_settle(pgas.cache, error), error));
    runtime_release_array(array);
    return SITU_OK;
}

void situ_shared_free(situ_shared *array)
{
    if (array)
        RUNTIME_CALL(__func__, release((shared_array *)array, &error));
}

static situ_status find_owner(const shared_array *array, size_t i, int *owner, situ_error *error)
{
    SITU_TRY(shared_check(array, i, 1, error));
    *owner = (int)shared_locate(array, i).owner;
    return SITU_OK;
}

int situ_shared_owner(situ_shared *array, size_t i)
{
    int owner = 0;
    RUNTIME_CALL(__func__, find_owner((shared_array *)array, i, &owner, &error));
    return owner;
}
