#include "runtime/arrays/in_place.h"

static situ_status add_rows(array_store *store, uint32_t device, store_rows rows, element_places *out,
                            situ_error *error)
{
    if (rows.first == rows.end || !store_has_rows(store, device, rows))
        return SITU_OK;
    pinned_rows pinned;
    SITU_TRY(store_pin(store, device, rows, &pinned, error));
    uint64_t row_bytes = shape_row_bytes(store->shape), each = row_bytes / store->shape->form.size_bytes;
    element_place place = {rows.first * each, rows.end * each, pinned.address + rows.first * row_bytes};
    out->are_in_files |= pinned.is_in_file;
    return vector_push(&out->places, place) ? SITU_OK : situ_fail_memory(error);
}

static situ_status add_all(array_store *store, uint32_t device, element_places *out, situ_error *error)
{
    if (store->shape->size_bytes == 0 || !store_admits(store, device))
        return SITU_OK;
    if (store->shard_count == 0)
        return add_rows(store, device, (store_rows){0, shape_rows(store->shape)}, out, error);
    for (size_t i = 0; i < store->shard_count; i++)
        SITU_TRY(add_rows(store, device, store->shards[i].rows, out, error));
    return SITU_OK;
}

situ_status array_find_places(const resident_array *array, uint32_t device, element_places *out,
                              situ_error *error)
{
    return add_all(array_store_of(array), device, out, error) == SITU_OK
               ? SITU_OK
               : situ_error_prefix(error, "%s", array_name(array));
}

situ_status places_check_files(const host_thread *self, uint32_t device, const element_place *places,
                               size_t count)
{
    file_use *files = calloc(count, sizeof *files);
    if (!files)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        files[i] = (file_use){device, places[i].address};
    situ_status status = device_run(self->session->devices, NULL, 0, files, count, self->error);
    free(files);
    return status;
}
