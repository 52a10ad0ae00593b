#include "runtime/arrays/stores/heap_blocks.h"

#include <inttypes.h>

#include "runtime/core/exchange.h"
#include "runtime/core/heap.h"
#include "runtime/core/pins.h"
#include "runtime/core/transfer.h"

/* What no shard can have: the runtime's areas and some room for objects, and a share for the collector. */
enum { KEPT_BYTES = VM_PRIVATE_AREA + (4 << 20), COLLECTOR_SHARE = 16 };

enum { CACHE_LINE_BYTES = 64, CPU_SPARE_BYTES = 1080 };

static const uint64_t most_shard_bytes = (uint64_t)INT32_MAX * sizeof(uint64_t) - CPU_SPARE_BYTES;

static uint64_t divide_up(uint64_t dividend, uint64_t divisor)
{
    return dividend / divisor + (dividend % divisor != 0);
}

static remote **list_devices(const array_shard *shards, size_t count)
{
    remote **devices = (remote **)malloc(count * sizeof *devices);
    for (size_t i = 0; devices && i < count; i++)
        devices[i] = shards[i].device;
    return devices;
}

static situ_status refuse_full(const host_thread *self, const remote *device, uint64_t size_bytes)
{
    return situ_fail(self->error, SITU_LIMIT, "device %" PRIu32 " has no room for %" PRIu64 " bytes",
                     device->number, size_bytes);
}

static situ_status find_room(const host_thread *self, remote *const *devices, size_t count,
                             uint64_t object_bytes)
{
    for (size_t i = 0; i < count; i++)
        devices[i]->wanted_bytes = object_bytes;
    SITU_TRY(heap_prepare(self, devices, count));
    for (size_t i = 0; i < count; i++)
        if (devices[i]->gap_bytes < object_bytes)
            return refuse_full(self, devices[i], object_bytes);
    return SITU_OK;
}

/* Nothing is taken from a heap until its header is there, so that a failure leaves no gap among objects. */
static situ_status write_headers(const host_thread *self, remote *const *devices, size_t count,
                                 uint64_t words)
{
    uint64_t header = VM_CLASS_LONG_ARRAY | words << 8 * VM_LENGTH_OFFSET;
    transfer_list headers = {0};
    bool listed = true;
    for (size_t i = 0; i < count; i++)
        listed &= vector_push(&headers, (transfer){devices[i]->number, devices[i]->gap_address, sizeof header,
                                                   (uint8_t *)&header});
    situ_status status = listed ? transfer_all(self, true, &headers) : situ_fail_memory(self->error);
    vector_release(&headers);
    return status;
}

/* On a cpu, vectors should not straddle cache lines. */
static uint64_t alignment_of(const host_thread *self)
{
    return self->session->facts.architecture == DEVICE_ARCHITECTURE_CPU ? CACHE_LINE_BYTES
                                                                        : VM_ELEMENTS_OFFSET;
}

/* Also keeps arrays of whole pages from lying at nearly one place in them, where loads wait for stores. */
static uint64_t spare_bytes(const host_thread *self)
{
    return alignment_of(self) == CACHE_LINE_BYTES ? CPU_SPARE_BYTES : 0;
}

static situ_status pin(const host_thread *self, array_shard *shard, uint64_t object_bytes)
{
    uint64_t object;
    SITU_TRY(heap_take(self, shard->device, object_bytes, &object));
    SITU_TRY(pins_add(self, shard->device, (vm_ref)(object >> self->session->reference_shift), &shard->pin));
    shard->address = (object + alignment_of(self)) & -alignment_of(self);
    shard->reserved_bytes = object_bytes;
    shard->device->shard_bytes += object_bytes;
    return SITU_OK;
}

situ_status shards_reserve(const host_thread *self, array_shard *shards, size_t count, uint64_t size_bytes)
{
    if (count == 0)
        return SITU_OK;
    if (size_bytes > most_shard_bytes || size_bytes > self->session->facts.memory_bytes)
        return refuse_full(self, shards[0].device, size_bytes);
    uint64_t words = divide_up(size_bytes + spare_bytes(self), sizeof(uint64_t));
    uint64_t object_bytes = VM_ELEMENTS_OFFSET + words * sizeof(uint64_t);
    remote **devices = list_devices(shards, count);
    situ_status status =
        devices ? find_room(self, devices, count, object_bytes) : situ_fail_memory(self->error);
    if (status == SITU_OK)
        status = write_headers(self, devices, count, words);
    free((void *)devices);
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        status = pin(self, &shards[i], object_bytes);
    if (status != SITU_OK)
        shards_unpin(shards, count);
    return status;
}

void shards_unpin(array_shard *shards, size_t count)
{
    for (array_shard *shard = shards; shard < shards + count; shard++) {
        if (!shard->reserved_bytes)
            continue;
        pins_remove(shard->device, shard->pin);
        shard->device->shard_bytes -= shard->reserved_bytes;
        shard->reserved_bytes = 0;
    }
}

/* The fewest devices that would hold the array beside the other arrays; 0 if no number would. */
static uint64_t count_needed(const situ_session *session, const array_shape *shape)
{
    uint64_t memory_bytes = session->facts.memory_bytes;
    uint64_t room =
        memory_bytes - KEPT_BYTES - memory_bytes / COLLECTOR_SHARE - memory_bytes / VM_MARK_STACK_SHARE;
    room = room < most_shard_bytes ? room : most_shard_bytes;
    uint64_t rows = shape_rows(shape), row_bytes = shape_row_bytes(shape);
    if (row_bytes > room)
        return 0;
    uint64_t others = session->remotes[0]->shard_bytes * session->facts.count;
    uint64_t too_few = 0, enough = UINT64_C(1) << 62;
    while (too_few + 1 < enough) {
        uint64_t count = too_few + (enough - too_few) / 2;
        *(divide_up(rows, count) * row_bytes + others / count <= room ? &enough : &too_few) = count;
    }
    return enough;
}

static situ_status refuse_size(const host_thread *self, const array_shape *shape)
{
    const device_facts *facts = &self->session->facts;
    bool on_dpus = facts->architecture == DEVICE_ARCHITECTURE_DPU;
    uint64_t count = count_needed(self->session, shape);
    if (count == 0)
        return situ_fail(self->error, SITU_LIMIT,
                         "it needs %" PRIu64 " bytes, and no --count would do: a row of %" PRIu64
                         " bytes does not fit one device",
                         shape->size_bytes, shape_row_bytes(shape));
    if (count <= facts->count)
        return situ_fail(self->error, SITU_LIMIT,
                         "it needs %" PRIu64
                         " bytes, and objects or other arrays leave a device no room for its "
                         "share; close some, or raise --count",
                         shape->size_bytes);
    return situ_fail(self->error, SITU_LIMIT,
                     "it needs %" PRIu64 " bytes, which do not fit the %s (--count %" PRIu32
                     "); --count %" PRIu64 " would do, or %s",
                     shape->size_bytes, on_dpus ? "DPUs" : "devices", facts->count, count,
                     on_dpus ? "--device cpu" : "an array in a file");
}

static situ_status place(const host_thread *self, const array_shape *shape, array_shard *shards, size_t count)
{
    uint64_t rows = shape_rows(shape), each = divide_up(rows, self->session->facts.count);
    for (size_t i = 0; i < count; i++) {
        SITU_TRY(remote_numbered(self, (int64_t)i, &shards[i].device));
        shards[i].first_row = i * each;
        shards[i].row_count = i + 1 < count ? each : rows - i * each;
    }
    remote **devices = list_devices(shards, count);
    situ_status status = devices ? exchange_begin(self, devices, count) : situ_fail_memory(self->error);
    if (status == SITU_OK) {
        status = shards_reserve(self, shards, count, each * shape_row_bytes(shape));
        remote_release(self, devices, count);
        if (status == SITU_LIMIT)
            status = refuse_size(self, shape);
    }
    free((void *)devices);
    return status;
}

situ_status shards_create(const host_thread *self, const array_shape *shape, array_shard **out, size_t *count)
{
    if (shape->size_bytes == 0)
        return SITU_OK;
    uint64_t rows = shape_rows(shape);
    size_t used = divide_up(rows, divide_up(rows, self->session->facts.count));
    array_shard *shards = calloc(used, sizeof *shards);
    if (!shards)
        return situ_fail_memory(self->error);
    session_lock(self->session);
    situ_status status = place(self, shape, shards, used);
    session_unlock(self->session);
    if (status != SITU_OK) {
        free(shards);
        return status;
    }
    *out = shards;
    *count = used;
    return SITU_OK;
}

void shards_destroy(const host_thread *self, array_shard *shards, size_t count)
{
    if (!shards)
        return;
    session_lock(self->session);
    shards_unpin(shards, count);
    session_unlock(self->session);
    free(shards);
}
