/*
 * Two arrays may be views of the same stored bytes, such as a file that is opened both as ints and as bytes.
 * With a cache each, one would not see the other's writes. A common cache holds bytes of files instead of
 * elements, and each file only once, so on the host its arrays cannot disagree. Its addresses run through its
 * files end to end, headers included.
 *
 * A store may also keep a copy on the devices. That is brought up to date only for a loop: the cache's
 * version rises with each write, and an array that remembers an older one has missed some. The other way
 * round, a store that a loop writes is noted as ahead of the files, and is asked for its writes before the
 * host, or a loop over another array, uses them.
 */
#include "runtime/arrays/common_cache.h"

#include <inttypes.h>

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
    if (common->member_count)
        return;
    cache_destroy(common->cached.cache);
    parts_close(&common->files);
    table_release(&common->file_numbers);
    vector_release(&common->ahead);
    free(common);
}

situ_status common_join(const host_thread *self, common_member *member, array_store *store,
                        common_cache *common)
{
    if (!common && !(common = calloc(1, sizeof *common)))
        return situ_fail_memory(self->error);
    situ_status status = add_files(self, common, &store->files.parts);
    if (status != SITU_OK) {
        destroy_if_unused(common);
        return status;
    }
    /* An array that comes from another common cache may have missed writes. */
    uint64_t version = common->version - (member->cache != NULL);
    common_leave(member);
    *member = (common_member){common, store, version};
    common->member_count++;
    return SITU_OK;
}

static void forget_ahead(common_cache *common, const array_store *store)
{
    for (size_t i = common->ahead.count; i-- > 0;)
        if (common->ahead.items[i] == store)
            common->ahead.items[i] = common->ahead.items[--common->ahead.count];
}

void common_leave(common_member *member)
{
    common_cache *common = member->cache;
    if (!common)
        return;
    member->cache = NULL;
    forget_ahead(common, member->store);
    common->member_count--;
    destroy_if_unused(common);
}

byte_range common_locate(const common_member *member, uint64_t offset, array_file **file)
{
    const file_part_list *parts = &member->store->files.parts;
    const file_part *part = parts_find(parts, offset), *whole = find_file(member->cache, part->file);
    *file = whole->file;
    uint64_t in_file = part->offset + offset - parts_start(parts, part);
    uint64_t left_bytes = in_file < whole->file->size_bytes ? whole->file->size_bytes - in_file : 0;
    return (byte_range){parts_start(&member->cache->files, whole) + in_file,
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

static situ_status save_ahead(const host_thread *self, common_cache *common, const array_store *except)
{
    for (size_t i = common->ahead.count; i-- > 0;) {
        array_store *store = common->ahead.items[i];
        if (store == except)
            continue;
        SITU_TRY(store_reconcile(self, store, STORE_FILES_ARE_NEEDED));
        forget_ahead(common, store);
    }
    return SITU_OK;
}

situ_status common_complete(const host_thread *self, common_cache *common, const array_store *except)
{
    SITU_TRY(cache_drain(common->cached.cache, self->error));
    return save_ahead(self, common, except);
}

situ_status common_prepare_access(const host_thread *self, common_cache *common, bool writes)
{
    common->version += writes;
    return save_ahead(self, common, NULL);
}

situ_status common_catch_up(const host_thread *self, common_member *member)
{
    if (member->version != member->cache->version)
        SITU_TRY(store_reconcile(self, member->store, STORE_FILES_WERE_WRITTEN));
    member->version = member->cache->version;
    return SITU_OK;
}

situ_status common_prepare_loop(const host_thread *self, common_member *member)
{
    SITU_TRY(common_complete(self, member->cache, member->store));
    return common_catch_up(self, member);
}

situ_status common_expect_writes(const host_thread *self, common_member *member)
{
    common_cache *common = member->cache;
    forget_ahead(common, member->store);
    if (!vector_push(&common->ahead, member->store))
        return situ_fail_memory(self->error);
    member->version += member->version == common->version;
    common->version++;
    return cache_flush(common->cached.cache, self->error);
}
