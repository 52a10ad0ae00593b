/*
 * A write by the host waits in a cache, and one by a loop may wait in a store's copy on the devices. To
 * complete the writes is to bring both kinds as far as the files, if there are any. A sync also waits for
 * the disk.
 *
 * A loop goes round the caches. So it starts only once the host's writes are in the store, and if it may
 * write, the caches are emptied, so that the host's next read fetches what the loop left.
 */
#include "runtime/arrays/consistency.h"

#include "runtime/arrays/array_state.h"

static situ_status complete_writes(const host_thread *self, resident_array *array)
{
    SITU_TRY(cache_drain(array->own.cache, self->error));
    if (array->common.cache)
        SITU_TRY(common_complete(self, array->common.cache, NULL));
    return store_reconcile(self, array->store, STORE_FILES_ARE_NEEDED);
}

situ_status array_fence(const host_thread *self, resident_array *array)
{
    array->user = self;
    return array_end_call(self, array, complete_writes(self, array));
}

void array_note_lost_writes(const resident_array *array)
{
    drafts_spoil(&array->store->files.extents);
}

/* The other arrays of a common cache may have written these bytes, but their failures are their own. */
situ_status array_sync(const host_thread *self, resident_array *array)
{
    array->user = self;
    situ_status status = complete_writes(self, array);
    if (status == SITU_OK && (array->needs_sync || array->common.cache))
        status = store_sync(self, array->store, array->needs_sync);
    if (status == SITU_OK)
        array->needs_sync = false;
    else
        array_note_lost_writes(array);
    return array_end_call(self, array, array->was_written ? status : SITU_OK);
}

situ_status array_share(const host_thread *self, resident_array *array, resident_array *other)
{
    if (array->common.cache && array->common.cache == other->common.cache)
        return SITU_OK;
    return array_end_call(self, array, common_join(self, &array->common, array->store, other->common.cache));
}

static situ_status leave_common(const host_thread *self, resident_array *array)
{
    situ_status status = complete_writes(self, array);
    if (status != SITU_OK && array->was_written)
        return status;
    SITU_TRY(common_catch_up(self, &array->common));
    SITU_TRY(cache_flush(array->own.cache, self->error));
    common_leave(&array->common);
    return SITU_OK;
}

situ_status array_unshare(const host_thread *self, resident_array *array)
{
    array->user = self;
    return array_end_call(self, array, array->common.cache ? leave_common(self, array) : SITU_OK);
}

static situ_status lease(const host_thread *self, resident_array *array, bool writes)
{
    const common_cache *common = array->common.cache;
    const file_part_list *parts = &array->store->files.parts;
    for (size_t i = 0; writes && common && i < parts->count; i++)
        SITU_TRY(common_check_size(self, common, parts->items[i].file));
    if (writes)
        SITU_TRY(array_announce_write(self, array));
    SITU_TRY((writes ? cache_flush : cache_drain)(array->own.cache, self->error));
    if (common)
        SITU_TRY(common_prepare_loop(self, &array->common));
    return writes ? store_reconcile(self, array->store, STORE_LOOP_WILL_WRITE) : SITU_OK;
}

situ_status array_lease(const host_thread *self, resident_array *array, bool writes)
{
    array->user = self;
    return array_end_call(self, array, lease(self, array, writes));
}

situ_status array_expect_writes(const host_thread *self, resident_array *array)
{
    if (array->common.cache)
        SITU_TRY(array_end_call(self, array, common_expect_writes(self, &array->common)));
    return store_reconcile(self, array->store, STORE_LOOP_STARTS_WRITING);
}
