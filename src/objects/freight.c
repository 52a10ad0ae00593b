#include "objects/freight.h"

#include <string.h>

#include "objects/heap.h"
#include "objects/layout.h"

enum {
    /* A DPU copies this much in the time that the host takes to start a transfer to one more. */
    CARRIED_BYTES_PER_LANE = 8 << 10,
    WINDOW_DECAY = 8,
};

static size_t bytes_of(const word_list *list)
{
    return list->count * sizeof *list->items;
}

static bool fits(const lane *queue, size_t sent_bytes, size_t returned_bytes)
{
    return bytes_of(&queue->words) + sent_bytes <= LANE_BYTES &&
           queue->result_words * sizeof(uint32_t) + queue->freight_bytes + returned_bytes <= LANE_BYTES;
}

static situ_status append(const actor *self, lane *queue, const void *data, size_t size_bytes)
{
    word_list *words = &queue->words;
    if (!vector_reserve(words, words->count + size_bytes / sizeof(uint32_t)))
        return situ_fail_memory(self->error);
    memcpy(words->items + words->count, data, size_bytes);
    words->count += size_bytes / sizeof(uint32_t);
    return SITU_OK;
}

static situ_status carry_parcel(const actor *self, lane *queue, size_t most_bytes)
{
    parcel *cargo = &queue->cargo;
    size_t size_bytes = cargo->bytes.count;
    if (size_bytes == 0 || size_bytes > most_bytes || !fits(queue, size_bytes, 0))
        return parcel_place(self, cargo);
    uint64_t address;
    SITU_TRY(heap_take(self, cargo->device, size_bytes, &address));
    SITU_TRY(parcel_relocate(self, cargo, address));
    queue->freight.parcel = cargo->base;
    queue->freight.parcel_bytes = (uint32_t)size_bytes;
    return append(self, queue, cargo->bytes.items, size_bytes);
}

static void plan_loans(const actor *self, lane *queue, size_t most_bytes)
{
    size_t start = SIZE_MAX, end = 0;
    VECTOR_EACH (loan, &queue->cargo.loans) {
        if (loan->is_only_read)
            continue;
        uint32_t length = (uint32_t)(*self->env)->GetArrayLength(self->env, loan->array);
        start = start < loan->offset ? start : loan->offset;
        end = loan->offset + layout_array_bytes(loan->class, length);
    }
    if (end == 0 || end - start > most_bytes || !fits(queue, 0, end - start))
        return;
    queue->freight.returned = parcel_resolve(&queue->cargo, parcel_inside(self, start));
    queue->freight.returned_bytes = (uint32_t)(end - start);
    queue->freight_bytes += end - start;
}

static situ_status plan_windows(const actor *self, lane *queue)
{
    size_t word = 0;
    VECTOR_EACH (group, &queue->groups) {
        const result_extent *usual = &group->target->extents->window;
        vm_result_windows windows = {(uint32_t)(word * sizeof(uint32_t)), group->call_count,
                                     usual->lead_bytes, usual->lead_bytes + usual->rest_bytes};
        size_t size_bytes = (size_t)windows.count * windows.size_bytes;
        word = lane_even(word + (size_t)group->call_count * java_kind_words(group->target->result));
        if (size_bytes == 0 || !fits(queue, sizeof windows, size_bytes))
            continue;
        SITU_TRY(append(self, queue, &windows, sizeof windows));
        group->windows = windows;
        group->windows_offset = queue->freight_bytes;
        queue->freight_bytes += size_bytes;
    }
    return SITU_OK;
}

situ_status freight_load(const actor *self, lane *queue, size_t lane_count)
{
    const device_facts *facts = &self->session->facts;
    if (facts->architecture != DEVICE_ARCHITECTURE_DPU || lane_count < 2 || !fits(queue, sizeof(vm_cargo), 0))
        return parcel_place(self, &queue->cargo);
    size_t start = queue->words.count, most_bytes = lane_count * CARRIED_BYTES_PER_LANE;
    SITU_TRY(append(self, queue, &queue->freight, sizeof queue->freight));
    SITU_TRY(carry_parcel(self, queue, most_bytes));
    plan_loans(self, queue, most_bytes);
    SITU_TRY(plan_windows(self, queue));
    if (queue->freight.parcel_bytes == 0 && queue->freight_bytes == 0) {
        queue->words.count = start;
        return SITU_OK;
    }
    queue->freight.last_object = (vm_ref)(facts->memory_bytes - READER_NEAR_BYTES);
    queue->freight.size_bytes = (uint32_t)((queue->words.count - start) * sizeof(uint32_t));
    memcpy(queue->words.items + start, &queue->freight, sizeof queue->freight);
    queue->freight_granule = (uint16_t)(start * sizeof(uint32_t) / VM_OBJECT_ALIGNMENT);
    return SITU_OK;
}

/* NULL after an exception, which ends a batch before anything is copied. */
static const uint8_t *returned_bytes(const lane *queue)
{
    bool is_done = queue->cargo.device->control.report.kind == VM_REPORT_DONE;
    return is_done ? (const uint8_t *)(queue->results.items + queue->result_words) : NULL;
}

void freight_show_loans(const lane *queue, reader *source)
{
    const uint8_t *bytes = returned_bytes(queue);
    if (bytes)
        source->window = (reader_window){remote_address(source->self, queue->freight.returned),
                                         queue->freight.returned_bytes, bytes};
}

void freight_show_result(const lane *queue, const lane_group *group, uint32_t call, reader *source)
{
    const vm_result_windows *windows = &group->windows;
    const uint8_t *bytes = returned_bytes(queue);
    source->window = (reader_window){0};
    if (!bytes || windows->size_bytes == 0)
        return;
    vm_ref object = queue->results.items[windows->results_offset / sizeof(vm_ref) + call];
    if (object && object <= queue->freight.last_object)
        source->window =
            (reader_window){remote_address(source->self, object) - windows->lead_bytes, windows->size_bytes,
                            bytes + group->windows_offset + (size_t)call * windows->size_bytes};
}

static uint32_t larger(uint32_t first, uint32_t second)
{
    return first > second ? first : second;
}

void freight_note_result(const lane_group *group, const reader *source)
{
    result_extents *extents = group->target->extents;
    extents->count++;
    extents->lead_sum += source->lead_bytes;
    extents->rest_sum += source->rest_bytes;
    extents->largest.lead_bytes = larger(extents->largest.lead_bytes, source->lead_bytes);
    extents->largest.rest_bytes = larger(extents->largest.rest_bytes, source->rest_bytes);
}

/* A few large results must not pad all the others, and a window that has become too large shrinks. */
static uint32_t next_size(uint32_t last, uint32_t largest, uint64_t sum, uint64_t count)
{
    uint64_t twice_mean = round_to_words(2 * sum / count);
    uint32_t decayed = (last - last / WINDOW_DECAY) / VM_OBJECT_ALIGNMENT * VM_OBJECT_ALIGNMENT;
    return larger(decayed, twice_mean < largest ? (uint32_t)twice_mean : largest);
}

void freight_learn(const lane *queue)
{
    VECTOR_EACH (group, &queue->groups) {
        result_extents *seen = group->target->extents;
        if (seen->count == 0)
            continue;
        result_extent window = {
            next_size(seen->window.lead_bytes, seen->largest.lead_bytes, seen->lead_sum, seen->count),
            next_size(seen->window.rest_bytes, seen->largest.rest_bytes, seen->rest_sum, seen->count)};
        *seen = (result_extents){.window = window};
    }
}
