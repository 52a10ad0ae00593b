#include "runtime/arrays/array_state.h"

#include <stdatomic.h>

static situ_status start_request(void *context, cache_request *request, situ_error *error)
{
    const struct resident_array *array = context;
    return store_move(&(host_thread){array->user->session, array->user->env, error}, array->store, request);
}

situ_status array_start_cache(const host_thread *self, struct resident_array *array)
{
    static atomic_uint_fast64_t latest_serial;
    array->serial = ++latest_serial;
    cache_transport transport = {.start = start_request, .context = array, .target_count = 1};
    return counted_cache_fit(self, &array->own, &transport, array->shape.size_bytes);
}

situ_status array_end_call(const host_thread *self, struct resident_array *array, situ_status status)
{
    counted_cache_report(self, array_cache(array), array->name);
    array->user = NULL;
    return status == SITU_OK ? SITU_OK : situ_error_prefix(self->error, "%s", array->name);
}

situ_status array_announce_write(const host_thread *self, struct resident_array *array)
{
    if (array->needs_sync)
        return SITU_OK;
    SITU_TRY(store_make_writable(array->store, self->error));
    array->was_written = array->needs_sync = store_is_durable(array->store);
    return SITU_OK;
}
