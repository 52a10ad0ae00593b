#include "runtime/arrays/common_cache.h"

#include <inttypes.h>

#include "runtime/arrays/stores/loaded_store.h"

static situ_status start(void *context, cache_request *request, situ_error *error)
{
    const common_cache *common = context;
    return parts_move(&common->files, request, error);
}

static file_part *find_file(const common_cache *common, const array_file *file)
{
    uintptr_t number =
        (uintptr_t)table_get(&common->file_numbers, &file->handle->identity, sizeof(file_identity));
    return number ? &common->files.items[number - 1] : NULL;
}

/* The cache is empty, so the places of the later files can move. */
static void resize(common_cache *common, file_part *whole, array_file *file)
{
    for (file_part *part = whole; part < common->files.items + common->files.count; part++)
        part->end = part->end - whole->file->size_bytes + file->size_bytes;
    file_keep(file);
    file_close(whole->file);
    whole->file = file;
}

/* A file may have grown or shrunk between two opens. The later one knows its size. */
static situ_status add_file(const host_thread *self, common_cache *common, array_file *file)
{
    file_part *known = find_file(common, file);
    file->is_changed = true;
    if (known && known->file->measured_at < file->measured_at) {
        if (known->file->size_bytes != file->size_bytes)
            resize(common, known, file);
        known->file->measured_at = file->measured_at;
    }
    if (known)
        return SITU_OK;
    file_part whole = {.file = file, .end = parts_size_bytes(&common->files) + file->size_bytes};
    if (!vector_reserve(&common->files, common->files.count + 1) ||
        !table_put(&common->file_numbers, &file->handle->identity, sizeof(file_identity),
                   (void *)(common->files.count + 1)))
        return situ_fail_memory(self->error);
    common->files.items[common->files.count++] = whole;
    file_keep(file);
    return SITU_OK;
}

/* The flush lets an array that was just opened see what other processes have written. */
static situ_status add_files(const host_thread *self, common_cache *common, const file_part_list *parts)
{
    if (common->cached.cache)
        SITU_TRY(cache_flush(common->cached.cache, self->error));
    VECTOR_EACH (part, parts)
        SITU_TRY(add_file(self, common, part->file));
    cache_transport transport = {.start = start, .context = common, .target_count = 1};
    return counted_cache_fit(self, &common->cached, &transport, parts_size_bytes(&common->files));
}

static void destroy_if_unused(common_cache *common)
{
    if (common->array_count)
        return;
    cache_destroy(common->cached.cache);
    parts_close(&common->files);
    table_release(&common->file_numbers);
    vector_release(&common->ahead);
    free(common);
}

situ_status common_join(const host_thread *self, resident_array *array, common_cache *common)
{
    if (!common && !(common = calloc(1, sizeof *common)))
        return situ_fail_memory(self->error);
    situ_status status = add_files(self, common, &array->parts);
    if (status != SITU_OK) {
        destroy_if_unused(common);
        return status;
    }
    /* An array that comes from another common cache may have missed writes. */
    array->loaded.version = common->version - (array->common != NULL);
    common_leave(array);
    array->common = common;
    common->array_count++;
    return SITU_OK;
}

static void forget_ahead(common_cache *common, const resident_array *array)
{
    for (size_t i = common->ahead.count; i-- > 0;)
        if (common->ahead.items[i] == array)
            common->ahead.items[i] = common->ahead.items[--common->ahead.count];
}

void common_leave(resident_array *array)
{
    common_cache *common = array->common;
    if (!common)
        return;
    array->common = NULL;
    forget_ahead(common, array);
    common->array_count--;
    destroy_if_unused(common);
}

byte_range common_locate(const resident_array *array, uint64_t offset, array_file **file)
{
    const file_part *part = parts_find(&array->parts, offset), *whole = find_file(array->common, part->file);
    *file = whole->file;
    uint64_t in_file = part->offset + offset - parts_start(&array->parts, part);
    uint64_t left_bytes = in_file < whole->file->size_bytes ? whole->file->size_bytes - in_file : 0;
    return (byte_range){parts_start(&array->common->files, whole) + in_file,
                        part->end - offset < left_bytes ? part->end - offset : left_bytes};
}

situ_status common_check_size(const host_thread *self, const common_cache *common, const array_file *file)
{
    uint64_t size_bytes = find_file(common, file)->file->size_bytes;
    if (size_bytes >= file->size_bytes)
        return SITU_OK;
    return situ_fail(self->error, SITU_INVALID, "%s was cut short, from %" PRIu64 " bytes to %" PRIu64,
                     file->device == DEVICE_FILE_SHARED ? "the file" : file->path, file->size_bytes,
                     size_bytes);
}

static situ_status save_ahead(const host_thread *self, common_cache *common, const resident_array *except)
{
    for (size_t i = common->ahead.count; i-- > 0;) {
        resident_array *array = common->ahead.items[i];
        if (array == except)
            continue;
        SITU_TRY(loaded_save(self, array));
        forget_ahead(common, array);
    }
    return SITU_OK;
}

situ_status common_complete(const host_thread *self, common_cache *common, const resident_array *except)
{
    SITU_TRY(cache_drain(common->cached.cache, self->error));
    return save_ahead(self, common, except);
}

situ_status common_prepare_access(const host_thread *self, common_cache *common, bool writes)
{
    common->version += writes;
    return save_ahead(self, common, NULL);
}

situ_status common_prepare_loop(const host_thread *self, resident_array *array)
{
    common_cache *common = array->common;
    SITU_TRY(common_complete(self, common, array));
    if (array->loaded.version != common->version)
        SITU_TRY(loaded_refresh(self, array));
    array->loaded.version = common->version;
    return SITU_OK;
}

situ_status common_expect_writes(const host_thread *self, resident_array *array)
{
    common_cache *common = array->common;
    forget_ahead(common, array);
    if (!vector_push(&common->ahead, array))
        return situ_fail_memory(self->error);
    array->loaded.version += array->loaded.version == common->version;
    common->version++;
    return cache_flush(common->cached.cache, self->error);
}
