#include "runtime/calls/field_cache.h"

#include "runtime/core/transfer.h"

/* Each of thousands of devices may have a cache, so each is smaller than an array's. */
enum { SHARE_OF_BLOCKS = 4 };

typedef struct field_cache {
    cache *blocks;
    cache_segment memory;
    situ_session *session;
    uint32_t device;
} field_cache;

static situ_status start(void *context, cache_request *request, situ_error *error)
{
    const field_cache *fields = context;
    transfer_list pieces = {0};
    if (!vector_reserve(&pieces, request->range_count))
        return situ_fail_memory(error);
    for (size_t i = 0, done = 0; i < request->range_count; done += request->ranges[i++].size_bytes)
        pieces.items[pieces.count++] = (transfer){fields->device, request->ranges[i].address,
                                                  request->ranges[i].size_bytes, request->data + done};
    situ_status status = transfer_bytes(&(host_thread){.session = fields->session, .error = error},
                                        request->is_write, &pieces);
    vector_release(&pieces);
    return status;
}

static situ_status create(const host_thread *self, remote *device)
{
    situ_session *session = self->session;
    field_cache *fields = ARENA_NEW(&session->memory, field_cache, 1);
    if (!fields)
        return situ_fail_memory(self->error);
    *fields = (field_cache){
        .memory = {.size_bytes = session->facts.memory_bytes}, .session = session, .device = device->number};
    cache_options options = session->caching;
    options.block_count = (options.block_count + SHARE_OF_BLOCKS - 1) / SHARE_OF_BLOCKS;
    SITU_TRY(cache_create(&options, &(cache_transport){.start = start, .context = fields, .target_count = 1},
                          &fields->blocks, self->error));
    device->fields = fields;
    return SITU_OK;
}

static situ_status perform(const field_cache *fields, const field_access *access, situ_error *error)
{
    cache_piece piece = {&fields->memory, access->address, access->data, access->size_bytes};
    if (access->is_strict)
        return (access->is_write ? cache_write_strict : cache_read_strict)(fields->blocks, &piece, error);
    if (access->is_write)
        return cache_write(fields->blocks, piece.segment, piece.offset, piece.data, piece.size_bytes, error);
    return cache_read(fields->blocks, piece.segment, piece.offset, piece.data, piece.size_bytes, error);
}

situ_status field_cache_access(const host_thread *self, remote *device, const field_access *access)
{
    if (!device->fields)
        SITU_TRY(create(self, device));
    device->has_cached_fields = true;
    const cache_counters *counted = cache_get_counters(device->fields->blocks);
    uint64_t hits = counted->hits, misses = counted->misses;
    situ_status status = perform(device->fields, access, self->error);
    if (counted->hits != hits)
        counter_add(&self->session->counters, COUNTER_CACHE_HITS, counted->hits - hits);
    if (counted->misses != misses)
        counter_add(&self->session->counters, COUNTER_CACHE_MISSES, counted->misses - misses);
    return status;
}

situ_status field_cache_drain(const host_thread *self, remote *device)
{
    return device->has_cached_fields ? cache_drain(device->fields->blocks, self->error) : SITU_OK;
}

situ_status field_cache_flush(const host_thread *self, remote *device)
{
    if (device->has_cached_fields)
        SITU_TRY(cache_flush(device->fields->blocks, self->error));
    device->has_cached_fields = false;
    return SITU_OK;
}

situ_status field_cache_fence(const host_thread *self)
{
    for (uint32_t number = 0; number < self->session->facts.count; number++) {
        remote *device = self->session->remotes[number];
        if (device && device->has_cached_fields) {
            SITU_TRY(remote_acquire(self, &device, 1));
            remote_release(self, &device, 1);
        }
    }
    return SITU_OK;
}
