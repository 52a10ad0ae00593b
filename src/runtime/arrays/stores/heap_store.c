/*
 * Shard N is a block in the heap of device N. All shards but the last have one number of rows, and all blocks
 * have one size, so that DPUs can transfer them in parallel. 10 rows on 4 devices are shards of 3, 3, 3 and 1
 * rows; 5 rows are shards of 2, 2 and 1, and leave the last device out. An array without elements has no
 * shard.
 */
#include "runtime/arrays/stores/heap_store.h"

#include <inttypes.h>
#include <math.h>

#include "runtime/arrays/stores/heap_blocks.h"
#include "runtime/arrays/stores/shards.h"
#include "runtime/core/exchange.h"

/* What no shard can have: the runtime's areas and some room for objects, and a share for the collector. */
enum { KEPT_BYTES = VM_PRIVATE_AREA + (4 << 20), COLLECTOR_SHARE = 16 };

typedef struct {
    array_store base;
    array_shard *shards;
    heap_block *blocks;
} heap_store;

static situ_status move_as_owner(const host_thread *self, bool is_write, const transfer_list *pieces,
                                 remote *const *devices, size_t count)
{
    SITU_TRY(remote_acquire(self, devices, count));
    session_unlock(self->session);
    situ_status status = transfer_bytes(self, is_write, pieces);
    session_lock(self->session);
    remote_release(self, devices, count);
    return status;
}

/*
 * Needs every device from the lowest to the highest that the pieces name. It does not wait for the end of a
 * call, since that call may be waiting for this array.
 */
static situ_status move_pieces(const host_thread *self, bool is_write, const transfer_list *pieces)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    VECTOR_EACH (piece, pieces) {
        lowest = piece->device < lowest ? piece->device : lowest;
        highest = piece->device > highest ? piece->device : highest;
    }
    remote *const *devices = self->session->remotes + lowest;
    size_t count = highest - lowest + 1;
    session_lock(self->session);
    bool are_free;
    situ_status status = remote_await_stopped(self, devices, count, &are_free);
    if (status == SITU_OK)
        status = are_free ? move_as_owner(self, is_write, pieces, devices, count)
                          : transfer_bytes(self, is_write, pieces);
    session_unlock(self->session);
    return status;
}

static situ_status move(const host_thread *self, array_store *store, const cache_request *request)
{
    transfer_list pieces = {0};
    bool is_listed = true;
    uint8_t *data = request->data;
    for (size_t i = 0; is_listed && i < request->range_count; data += request->ranges[i++].size_bytes)
        is_listed = shards_cut(store, (staged_run){request->ranges[i], data}, &pieces);
    situ_status status = is_listed ? SITU_OK : situ_fail_memory(self->error);
    if (status == SITU_OK && pieces.count)
        status = move_pieces(self, request->is_write, &pieces);
    vector_release(&pieces);
    return status;
}

static situ_status pin(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                       situ_error *error)
{
    (void)device;
    (void)error;
    *out = (pinned_rows){.address = shards_address(store, rows)};
    return SITU_OK;
}

static void close_store(const host_thread *self, array_store *store)
{
    heap_store *heap = (heap_store *)store;
    if (store->shard_count) {
        session_lock(self->session);
        heap_blocks_release(heap->blocks, store->shard_count);
        session_unlock(self->session);
    }
    free(heap->shards);
    free(heap->blocks);
    free(heap);
}

static const store_operations operations = {
    .move = move,
    .move_staged = shards_move_staged,
    .has_rows = shards_have_rows,
    .pin = pin,
    .close = close_store,
};

static uint64_t divide_up(uint64_t dividend, uint64_t divisor)
{
    return dividend / divisor + (dividend % divisor != 0);
}

/* The fewest devices that would hold the array beside the other arrays; 0 if no number would. */
static uint64_t count_needed(const situ_session *session, const array_shape *shape)
{
    uint64_t memory_bytes = session->facts.memory_bytes;
    uint64_t room =
        memory_bytes - KEPT_BYTES - memory_bytes / COLLECTOR_SHARE - memory_bytes / VM_MARK_STACK_SHARE;
    room = room < heap_block_most_bytes ? room : heap_block_most_bytes;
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

/* Of the first `count` devices. */
static situ_status reserve_blocks(const host_thread *self, heap_store *heap, size_t count,
                                  uint64_t size_bytes)
{
    for (size_t i = 0; i < count; i++)
        SITU_TRY(remote_numbered(self, (int64_t)i, &(remote *){NULL}));
    remote *const *devices = self->session->remotes;
    SITU_TRY(exchange_begin(self, devices, count));
    situ_status status = heap_blocks_reserve(self, devices, count, size_bytes, heap->blocks);
    remote_release(self, devices, count);
    return status == SITU_LIMIT ? refuse_size(self, heap->base.shape) : status;
}

static situ_status spread(const host_thread *self, heap_store *heap)
{
    const array_shape *shape = heap->base.shape;
    uint64_t rows = shape_rows(shape), each = divide_up(rows, self->session->facts.count);
    size_t count = divide_up(rows, each);
    heap->shards = calloc(count, sizeof *heap->shards);
    heap->blocks = calloc(count, sizeof *heap->blocks);
    if (!heap->shards || !heap->blocks)
        return situ_fail_memory(self->error);
    session_lock(self->session);
    situ_status status = reserve_blocks(self, heap, count, each * shape_row_bytes(shape));
    session_unlock(self->session);
    SITU_TRY(status);
    for (uint32_t i = 0; i < count; i++)
        heap->shards[i] =
            (array_shard){{i * each, i + 1 < count ? (i + 1) * each : rows}, i, heap->blocks[i].address};
    heap->base.shards = heap->shards;
    heap->base.shard_count = count;
    return SITU_OK;
}

situ_status heap_store_create(const host_thread *self, const array_shape *shape, array_store **out)
{
    heap_store *heap = malloc(sizeof *heap);
    if (!heap)
        return situ_fail_memory(self->error);
    *heap = (heap_store){.base = {&operations, shape, .most_pinned_bytes = INFINITY}};
    situ_status status = shape->size_bytes ? spread(self, heap) : SITU_OK;
    if (status == SITU_OK)
        *out = &heap->base;
    else
        close_store(self, &heap->base);
    return status;
}
