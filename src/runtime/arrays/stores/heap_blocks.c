/*
 * A block lies in the elements of a long[] that the host writes into the device's heap. The collector does
 * not move objects and does not look into such an array, so a pin is all that it takes to keep the block at
 * its address.
 */
#include "runtime/arrays/stores/heap_blocks.h"

#include <inttypes.h>

#include "runtime/core/heap.h"
#include "runtime/core/pins.h"
#include "runtime/core/transfer.h"

enum { CACHE_LINE_BYTES = 64, CPU_SPARE_BYTES = 1080 };

const uint64_t heap_block_most_bytes = (uint64_t)INT32_MAX * sizeof(uint64_t) - CPU_SPARE_BYTES;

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

static situ_status pin(const host_thread *self, heap_block *block, uint64_t object_bytes)
{
    uint64_t object;
    SITU_TRY(heap_take(self, block->device, object_bytes, &object));
    SITU_TRY(pins_add(self, block->device, (vm_ref)(object >> self->session->reference_shift), &block->pin));
    block->address = (object + alignment_of(self)) & -alignment_of(self);
    block->reserved_bytes = object_bytes;
    block->device->shard_bytes += object_bytes;
    return SITU_OK;
}

situ_status heap_blocks_reserve(const host_thread *self, remote *const *devices, size_t count,
                                uint64_t size_bytes, heap_block *blocks)
{
    if (count == 0)
        return SITU_OK;
    if (size_bytes > heap_block_most_bytes || size_bytes > self->session->facts.memory_bytes)
        return refuse_full(self, devices[0], size_bytes);
    uint64_t words = round_to_words(size_bytes + spare_bytes(self)) / sizeof(uint64_t);
    uint64_t object_bytes = VM_ELEMENTS_OFFSET + words * sizeof(uint64_t);
    SITU_TRY(find_room(self, devices, count, object_bytes));
    SITU_TRY(write_headers(self, devices, count, words));
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && i < count; i++) {
        blocks[i].device = devices[i];
        status = pin(self, &blocks[i], object_bytes);
    }
    if (status != SITU_OK)
        heap_blocks_release(blocks, count);
    return status;
}

void heap_blocks_release(heap_block *blocks, size_t count)
{
    for (heap_block *block = blocks; block < blocks + count; block++) {
        if (!block->reserved_bytes)
            continue;
        pins_remove(block->device, block->pin);
        block->device->shard_bytes -= block->reserved_bytes;
        block->reserved_bytes = 0;
    }
}
