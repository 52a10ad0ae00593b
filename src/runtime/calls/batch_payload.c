/*
 * A parallel transfer has one address for all DPUs, but each heap has its objects at other addresses, so
 * moving them directly takes a transfer for each DPU. Instead they travel in the batch area, and each DPU
 * copies them to or from its heap (vm_batch_payload in vm/protocol.h):
 *
 *     sent:      calls | payload header | heap image | a vm_result_prefix for some groups
 *     returned:  results | the copied arrays that may be written | a prefix for each result of those groups
 *
 * The host cannot know how large a result's objects will be. So the DPU returns a prefix: a fixed number of
 * heap bytes that starts a little before the result, since its parts are often allocated just before it. The
 * size is learnt for each target from what unpacking read in earlier launches, and is 0 at first.
 *
 * All this only saves transfers. What is too large, or was not foreseen, is moved directly as in a single
 * call.
 */
#include "runtime/calls/batch_payload.h"

#include <string.h>

#include "runtime/core/heap.h"
#include "runtime/marshal/layout.h"

enum {
    /* A DPU copies this much in the time that the host takes to start a transfer to one more. */
    PAYLOAD_BYTES_PER_QUEUE = 8 << 10,
    PREFIX_DECAY = 8,
};

static size_t bytes_of(const word_list *list)
{
    return list->count * sizeof *list->items;
}

static bool fits(const call_queue *queue, size_t sent_bytes, size_t returned_bytes)
{
    return bytes_of(&queue->words) + sent_bytes <= CALL_QUEUE_BYTES &&
           queue->result_words * sizeof(uint32_t) + queue->payload_bytes + returned_bytes <= CALL_QUEUE_BYTES;
}

static situ_status append(const host_thread *self, call_queue *queue, const void *data, size_t size_bytes)
{
    word_list *words = &queue->words;
    if (!vector_reserve(words, words->count + size_bytes / sizeof(uint32_t)))
        return situ_fail_memory(self->error);
    memcpy(words->items + words->count, data, size_bytes);
    words->count += size_bytes / sizeof(uint32_t);
    return SITU_OK;
}

static situ_status append_image(const host_thread *self, call_queue *queue, size_t most_bytes)
{
    heap_image *image = &queue->image;
    size_t size_bytes = image->bytes.count;
    if (size_bytes == 0 || size_bytes > most_bytes || !fits(queue, size_bytes, 0))
        return heap_image_place(self, image);
    uint64_t address;
    SITU_TRY(heap_take(self, image->device, size_bytes, &address));
    SITU_TRY(heap_image_relocate(self, image, address));
    queue->payload.image = image->base;
    queue->payload.image_bytes = (uint32_t)size_bytes;
    return append(self, queue, image->bytes.items, size_bytes);
}

static void plan_arrays(const host_thread *self, call_queue *queue, size_t most_bytes)
{
    size_t start = SIZE_MAX, end = 0;
    VECTOR_EACH (copied, &queue->image.arrays) {
        if (copied->is_only_read)
            continue;
        uint32_t length = (uint32_t)(*self->env)->GetArrayLength(self->env, copied->array);
        start = start < copied->offset ? start : copied->offset;
        end = copied->offset + layout_array_bytes(copied->shape->class, length);
    }
    if (end == 0 || end - start > most_bytes || !fits(queue, 0, end - start))
        return;
    queue->payload.returned = heap_image_object_at(self, &queue->image, start);
    queue->payload.returned_bytes = (uint32_t)(end - start);
    queue->payload_bytes += end - start;
}

static situ_status plan_prefixes(const host_thread *self, call_queue *queue)
{
    size_t word = 0;
    VECTOR_EACH (group, &queue->groups) {
        const result_extent *usual = &group->target->extents->prefix;
        vm_result_prefix prefix = {(uint32_t)(word * sizeof(uint32_t)), group->call_count, usual->lead_bytes,
                                   usual->lead_bytes + usual->rest_bytes};
        size_t size_bytes = (size_t)prefix.count * prefix.size_bytes;
        word = call_queue_even(word + (size_t)group->call_count * java_kind_words(group->target->result));
        if (size_bytes == 0 || !fits(queue, sizeof prefix, size_bytes))
            continue;
        SITU_TRY(append(self, queue, &prefix, sizeof prefix));
        group->prefix = prefix;
        group->prefixes_offset = queue->payload_bytes;
        queue->payload_bytes += size_bytes;
    }
    return SITU_OK;
}

situ_status batch_payload_plan(const host_thread *self, call_queue *queue, size_t queue_count)
{
    const device_facts *facts = &self->session->facts;
    if (facts->architecture != DEVICE_ARCHITECTURE_DPU || queue_count < 2 ||
        !fits(queue, sizeof(vm_batch_payload), 0))
        return heap_image_place(self, &queue->image);
    size_t start = queue->words.count, most_bytes = queue_count * PAYLOAD_BYTES_PER_QUEUE;
    SITU_TRY(append(self, queue, &queue->payload, sizeof queue->payload));
    SITU_TRY(append_image(self, queue, most_bytes));
    plan_arrays(self, queue, most_bytes);
    SITU_TRY(plan_prefixes(self, queue));
    if (queue->payload.image_bytes == 0 && queue->payload_bytes == 0) {
        queue->words.count = start;
        return SITU_OK;
    }
    queue->payload.last_object = (vm_ref)(facts->memory_bytes - HEAP_READER_NEAR_BYTES);
    queue->payload.size_bytes = (uint32_t)((queue->words.count - start) * sizeof(uint32_t));
    memcpy(queue->words.items + start, &queue->payload, sizeof queue->payload);
    queue->payload_granule = (uint16_t)(start * sizeof(uint32_t) / VM_OBJECT_ALIGNMENT);
    return SITU_OK;
}

/* NULL after an exception, which ends a batch before anything is copied. */
static const uint8_t *returned_bytes(const call_queue *queue)
{
    bool is_done = queue->image.device->control.reply.kind == VM_REPLY_DONE;
    return is_done ? (const uint8_t *)(queue->results.items + queue->result_words) : NULL;
}

void batch_payload_show_arrays(const call_queue *queue, heap_reader *source)
{
    const uint8_t *bytes = returned_bytes(queue);
    if (bytes)
        source->prefetched = (prefetched_bytes){remote_address(source->self, queue->payload.returned),
                                                queue->payload.returned_bytes, bytes};
}

void batch_payload_show_result(const call_queue *queue, const call_group *group, uint32_t call,
                               heap_reader *source)
{
    const vm_result_prefix *prefix = &group->prefix;
    const uint8_t *bytes = returned_bytes(queue);
    source->prefetched = (prefetched_bytes){0};
    if (!bytes || prefix->size_bytes == 0)
        return;
    vm_ref object = queue->results.items[prefix->results_offset / sizeof(vm_ref) + call];
    if (object && object <= queue->payload.last_object)
        source->prefetched =
            (prefetched_bytes){remote_address(source->self, object) - prefix->lead_bytes, prefix->size_bytes,
                               bytes + group->prefixes_offset + (size_t)call * prefix->size_bytes};
}

static uint32_t larger(uint32_t first, uint32_t second)
{
    return first > second ? first : second;
}

void batch_payload_note_result(const call_group *group, const heap_reader *source)
{
    result_extents *extents = group->target->extents;
    extents->count++;
    extents->lead_sum += source->lead_bytes;
    extents->rest_sum += source->rest_bytes;
    extents->largest.lead_bytes = larger(extents->largest.lead_bytes, source->lead_bytes);
    extents->largest.rest_bytes = larger(extents->largest.rest_bytes, source->rest_bytes);
}

/* A few large results must not pad all the others, and a prefix that has become too large shrinks. */
static uint32_t next_size(uint32_t last, uint32_t largest, uint64_t sum, uint64_t count)
{
    uint64_t twice_mean = round_to_words(2 * sum / count);
    uint32_t decayed = (last - last / PREFIX_DECAY) / VM_OBJECT_ALIGNMENT * VM_OBJECT_ALIGNMENT;
    return larger(decayed, twice_mean < largest ? (uint32_t)twice_mean : largest);
}

void batch_payload_learn(const call_queue *queue)
{
    VECTOR_EACH (group, &queue->groups) {
        result_extents *seen = group->target->extents;
        if (seen->count == 0)
            continue;
        result_extent prefix = {
            next_size(seen->prefix.lead_bytes, seen->largest.lead_bytes, seen->lead_sum, seen->count),
            next_size(seen->prefix.rest_bytes, seen->largest.rest_bytes, seen->rest_sum, seen->count)};
        *seen = (result_extents){.prefix = prefix};
    }
}
