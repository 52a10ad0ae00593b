#include "runtime/calls/field_cache.h"

#include "runtime/core/transfer.h"

/* Each of thousands of devices may have a cache, so each is smaller than an array's. */
enum { SHARE_OF_BLOCKS = 4 };

typedef struct {
    situ_session *session;
    uint32_t device;
} transport_context;

static situ_status start(void *context, cache_request *request, situ_error *error)
{
    const transport_context *target = context;
    transfer_list pieces = {0};
    if (!vector_reserve(&pieces, request->range_count))
        return situ_fail_memory(error);
    for (size_t i = 0, done = 0; i < request->range_count; done += request->ranges[i++].size_bytes)
        pieces.items[pieces.count++] = (transfer){target->device, request->ranges[i].address,
                                                  request->ranges[i].size_bytes, request->data + done};
    situ_status status = transfer_bytes(&(host_thread){.session = target->session, .error = error},
                                        request->is_write, &pieces);
    vector_release(&pieces);
    return status;
}

static situ_status create(const host_thread *self, remote *device)
{
    situ_session *session = self->session;
    transport_context *target = ARENA_NEW(&session->memory, transport_context, 1);
    if (!target)
        return situ_fail_memory(self->error);
    *target = (transport_context){session, device->number};
    device->fields.memory = (cache_segment){.size_bytes = session->facts.memory_bytes};
    cache_options options = session->caching;
    options.block_count = (options.block_count + SHARE_OF_BLOCKS - 1) / SHARE_OF_BLOCKS;
    return cache_create(&options, &(cache_transport){.start = start, .context = target, .target_count = 1},
                        &device->fields.blocks, self->error);
}

static situ_status perform(const remote *device, const field_access *access, situ_error *error)
{
    cache *blocks = device->fields.blocks;
    cache_piece piece = {&device->fields.memory, access->address, access->data, access->size_bytes};
    if (access->is_strict)
        return (access->is_write ? cache_write_strict : cache_read_strict)(blocks, &piece, error);
    if (access->is_write)
        return cache_write(blocks, piece.segment, piece.offset, piece.data, piece.size_bytes, error);
    return cache_read(blocks, piece.segment, piece.offset, piece.data, piece.size_bytes, error);
}

situ_status field_cache_access(const host_thread *self, remote *device, const field_access *access)
{
    if (!device->fields.blocks)
        SITU_TRY(create(self, device));
    device->fields.is_in_use = true;
    const cache_counters *counted = cache_get_counters(device->fields.blocks);
    uint64_t hits = counted->hits, misses = counted->misses;
    situ_status status = perform(device, access, self->error);
    if (counted->hits != hits)
        counter_add(&self->session->counters, COUNTER_CACHE_HITS, counted->hits - hits);
    if (counted->misses != misses)
        counter_add(&self->session->counters, COUNTER_CACHE_MISSES, counted->misses - misses);
    return status;
}

situ_status field_cache_drain(const host_thread *self, remote *device)
{
    return device->fields.is_in_use ? cache_drain(device->fields.blocks, self->error) : SITU_OK;
}

situ_status field_cache_fence(const host_thread *self)
{
    for (uint32_t number = 0; number < self->session->facts.count; number++) {
        remote *device = self->session->remotes[number];
        if (device && device->fields.is_in_use) {
            SITU_TRY(remote_acquire(self, &device, 1));
            remote_release(self, &device, 1);
        }
    }
    return SITU_OK;
}
