/*
 * Each transfer is costly, and the reader cannot know how much of the heap will be wanted. A read, the bytes
 * of one object, comes from the first of these that applies:
 *
 *     the prefetched bytes   if the caller has set some, and they hold all of it
 *     an exact transfer      for large reads, and for the first few, which are all that a small result needs
 *     aligned blocks         which are kept, since a large graph's objects tend to lie side by side
 *
 * The reader also measures how far its reads reach before and after one object, the anchor. A batch learns
 * from this what to prefetch with its next results (calls/batch_payload.c).
 */
#include "runtime/marshal/heap_reader.h"

#include <string.h>

/* Enough for a result that is a string or a small record. */
enum { EXACT_READS = 12 };

static situ_status find_block(heap_reader *source, uint64_t address, const uint8_t **out)
{
    uint8_t *block = table_get(&source->blocks, &address, sizeof address);
    if (!block) {
        block = arena_allocate(&source->memory, source->block_bytes, 1);
        if (!block)
            return situ_fail_memory(source->self->error);
        SITU_TRY(remote_read(source->self, source->device, address, block, source->block_bytes));
        if (!table_put(&source->blocks, &address, sizeof address, block))
            return situ_fail_memory(source->self->error);
    }
    *out = block;
    return SITU_OK;
}

void heap_reader_anchor(heap_reader *source, vm_ref object)
{
    source->anchor = remote_address(source->self, object);
    source->lead_bytes = source->rest_bytes = 0;
}

static void measure(heap_reader *source, uint64_t start, uint64_t end)
{
    if (start + HEAP_READER_NEAR_BYTES < source->anchor || end > source->anchor + HEAP_READER_NEAR_BYTES)
        return;
    if (start + source->lead_bytes < source->anchor)
        source->lead_bytes = (uint32_t)(source->anchor - start);
    if (end > source->anchor + source->rest_bytes)
        source->rest_bytes = (uint32_t)(end - source->anchor);
}

static bool copy_prefetched(const prefetched_bytes *known, uint64_t address, size_t size_bytes, uint8_t *to)
{
    if (address < known->address || address + size_bytes > known->address + known->size_bytes)
        return false;
    memcpy(to, known->bytes + (address - known->address), size_bytes);
    return true;
}

situ_status heap_reader_bytes(heap_reader *source, vm_ref object, size_t size_bytes, const uint8_t **out)
{
    if (!vector_reserve(&source->buffer, size_bytes))
        return situ_fail_memory(source->self->error);
    *out = source->buffer.items;
    uint64_t address = remote_address(source->self, object);
    measure(source, address, address + size_bytes);
    if (copy_prefetched(&source->prefetched, address, size_bytes, source->buffer.items))
        return SITU_OK;
    if (size_bytes >= source->block_bytes || source->exact_reads < EXACT_READS) {
        source->exact_reads += source->exact_reads < EXACT_READS;
        return remote_read(source->self, source->device, address, source->buffer.items, size_bytes);
    }
    for (size_t done = 0; done < size_bytes;) {
        size_t start = (address + done) % source->block_bytes, piece = source->block_bytes - start;
        const uint8_t *block;
        SITU_TRY(find_block(source, address + done - start, &block));
        if (piece > size_bytes - done)
            piece = size_bytes - done;
        memcpy(source->buffer.items + done, block + start, piece);
        done += piece;
    }
    return SITU_OK;
}

uint8_t *heap_reader_keep(heap_reader *source)
{
    uint8_t *bytes = source->buffer.items;
    source->buffer.items = NULL;
    source->buffer.capacity = 0;
    return bytes;
}

void heap_reader_release(heap_reader *source)
{
    table_release(&source->blocks);
    arena_release(&source->memory);
    vector_release(&source->buffer);
}
