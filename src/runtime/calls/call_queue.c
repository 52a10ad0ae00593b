/*
 * Calls of one target that follow each other form a group, with one header, so a long run of calls costs only
 * its arguments. Three calls of search and one of size:
 *
 *     words:    header (search, 3) | tree 5 | tree 8 | tree 13 | header (size, 1) | tree | padding
 *     results:  found | found | found | padding | size | padding
 *
 * Each group, and each group's results, is padded to 8 bytes. The objects among the arguments of all calls
 * share one heap image. Until that has an address, the headers are blank and the words listed in `links`
 * count from the image's start; call_queue_link completes both.
 *
 * All queues go to the same address, the batch area, so those of about one length share a parallel transfer.
 */
#include "runtime/calls/call_queue.h"

#include <string.h>

enum {
    HEADER_WORDS = sizeof(vm_batch_group) / sizeof(uint32_t),
    LARGEST_CALL_WORDS = 1 + HEADER_WORDS + VM_MAX_BATCH_ARGUMENT_WORDS + 1, /* with padding on both sides */
    FULL_WORDS = CALL_QUEUE_BYTES / sizeof(uint32_t) - LARGEST_CALL_WORDS,
    FULL_IMAGE_BYTES = 1 << 20,
    FREE_PADDING_WORDS = 8,
};

static bool make_room(call_queue *queue, const call_words *call)
{
    return vector_reserve(&queue->words, queue->words.count + LARGEST_CALL_WORDS) &&
           vector_reserve(&queue->links, queue->links.count + call->count) &&
           vector_reserve(&queue->groups, queue->groups.count + 1) &&
           vector_reserve(&queue->calls, queue->calls.count + 1);
}

void call_queue_seal(call_queue *queue)
{
    if (queue->words.count % 2)
        queue->words.items[queue->words.count++] = 0;
    queue->result_words = call_queue_even(queue->result_words);
}

situ_status call_queue_add(const host_thread *self, call_queue *queue, const call_words *call,
                           queued_call origin)
{
    if (!make_room(queue, call))
        return situ_fail_memory(self->error);
    if (queue->groups.count == 0 || queue->groups.items[queue->groups.count - 1].target != call->target) {
        call_queue_seal(queue);
        queue->groups.items[queue->groups.count++] =
            (call_group){.target = call->target, .header_word = queue->words.count};
        queue->words.count += HEADER_WORDS;
    }
    queue->groups.items[queue->groups.count - 1].call_count++;
    for (size_t i = 0; i < call->count; i++) {
        if (call->is_inside[i])
            queue->links.items[queue->links.count++] = queue->words.count;
        queue->words.items[queue->words.count++] = call->words[i];
    }
    queue->calls.items[queue->calls.count++] = origin;
    queue->result_words += java_kind_words(call->target->result);
    return SITU_OK;
}

bool call_queue_is_full(const call_queue *queue)
{
    return queue->words.count >= FULL_WORDS || queue->result_words >= FULL_WORDS ||
           queue->image.bytes.count >= FULL_IMAGE_BYTES;
}

void call_queue_link(call_queue *queue)
{
    VECTOR_EACH (link, &queue->links)
        queue->words.items[*link] =
            heap_image_resolve(&queue->image, (heap_image_ref){queue->words.items[*link], true});
    VECTOR_EACH (group, &queue->groups) {
        const call_target *target = group->target;
        vm_batch_group header = {target->question, (uint8_t)target->argument_words,
                                 (uint8_t)java_kind_words(target->result), group->call_count};
        memcpy(queue->words.items + group->header_word, &header, sizeof header);
    }
}

typedef struct {
    uint32_t device;
    word_list *list;
} device_words;

static int compare_lengths(const void *first, const void *second)
{
    size_t a = ((const device_words *)first)->list->count, b = ((const device_words *)second)->list->count;
    return (a < b) - (a > b);
}

typedef situ_status mover(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                          const device_transfer *transfers, size_t count, situ_error *error);

/* One transfer has one size, so devices go together only if the padding is at most a quarter. */
static situ_status move_by_size(const host_thread *self, device_words *lists, device_transfer *transfers,
                                size_t count, mover *move, uint64_t address)
{
    qsort(lists, count, sizeof *lists, compare_lengths);
    for (size_t first = 0, end = 0; first < count && lists[first].list->count > 0; first = end) {
        size_t words = lists[first].list->count;
        for (; end < count && words - lists[end].list->count <= words / 5 + FREE_PADDING_WORDS; end++) {
            word_list *list = lists[end].list;
            if (!vector_reserve(list, words))
                return situ_fail_memory(self->error);
            memset(list->items + list->count, 0, (words - list->count) * sizeof *list->items);
            transfers[end] = (device_transfer){lists[end].device, list->items};
        }
        SITU_TRY(move(self->session->devices, DEVICE_MEMORY, address, words * sizeof(uint32_t),
                      transfers + first, end - first, self->error));
    }
    return SITU_OK;
}

static situ_status move_queues(const host_thread *self, call_queue **queues, size_t count, mover *move,
                               uint64_t address)
{
    if (count == 0)
        return SITU_OK;
    device_words *lists = malloc(count * sizeof *lists);
    device_transfer *transfers = malloc(count * sizeof *transfers);
    for (size_t i = 0; lists && i < count; i++)
        lists[i] = (device_words){queues[i]->image.device->number,
                                  move == device_write ? &queues[i]->words : &queues[i]->results};
    situ_status status = lists && transfers ? move_by_size(self, lists, transfers, count, move, address)
                                            : situ_fail_memory(self->error);
    free(lists);
    free(transfers);
    return status;
}

situ_status call_queues_send(const host_thread *self, call_queue **queues, size_t count)
{
    return move_queues(self, queues, count, device_write, VM_BATCH_AREA);
}

situ_status call_queues_receive(const host_thread *self, call_queue **queues, size_t count,
                                size_t calls_bytes)
{
    for (size_t i = 0; i < count; i++) {
        size_t words = queues[i]->result_words + queues[i]->payload_bytes / sizeof(uint32_t);
        if (!vector_reserve(&queues[i]->results, words + 1))
            return situ_fail_memory(self->error);
        queues[i]->results.count = words;
    }
    return move_queues(self, queues, count, device_read, VM_BATCH_AREA + calls_bytes);
}

void call_queue_clear(const host_thread *self, call_queue *queue)
{
    heap_image_clear(self, &queue->image);
    queue->words.count = queue->links.count = queue->groups.count = queue->calls.count = 0;
    queue->result_words = queue->payload_bytes = queue->payload_granule = 0;
    queue->payload = (vm_batch_payload){0};
}

void call_queue_release(const host_thread *self, call_queue *queue)
{
    heap_image_release(self, &queue->image);
    vector_release(&queue->words);
    vector_release(&queue->links);
    vector_release(&queue->groups);
    vector_release(&queue->calls);
    vector_release(&queue->results);
}
