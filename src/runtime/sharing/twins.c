/*
 * A directory on the device names all twins of a watchlist, so one launch compares them all. The twins lie
 * side by side in blocks of at most a megabyte, which a fragmented heap has room for; a larger array's twin
 * has several parts. The directory and the blocks are arrays of longs.
 *
 * All is made anew when enough members have come that have no twin. A member gets none in the call that
 * brings it, since many serve for one call only, and then reading it back is the cheaper way.
 */
#include "runtime/sharing/twins.h"

#include "runtime/core/exchange.h"
#include "runtime/core/heap.h"

enum {
    PART_BYTES = 1 << 20,
    /* A DPU takes longer to find a smaller array's twin than the host takes to read the array. */
    LEAST_BYTES_ON_DPU = 128,
    LEAST_MISSING_BYTES = 2048,
    GRANULE_BYTES = VM_OBJECT_ALIGNMENT,
    FIRST_RETRY_CALLS = 16,
    MOST_DOUBLINGS = 20,
};

typedef struct twin_part {
    changed_range range;
    uint64_t address;
} twin_part;

void twins_release(watchlist *list)
{
    VECTOR_EACH (part, &list->twins.parts)
        part->range.member->first_twin = 0;
    list->twins.parts.count = list->twins.blocks.count = 0;
}

void twins_tidy(watchlist *list)
{
    for (size_t i = 0; list->has_dropped && i < list->twins.parts.count; i++)
        if (list->twins.parts.items[i].range.member->is_dropped)
            twins_release(list);
}

situ_status twins_write(const host_thread *self, const remote *device, changed_range range)
{
    const watch *member = range.member;
    SITU_TRY(remote_write(self, device, remote_address(self, member->copy) + range.start,
                          member->shadow + range.start, range.end - range.start));
    for (size_t start = range.start, end; member->first_twin && start < range.end; start = end) {
        const twin_part *part = &member->list->twins.parts.items[member->first_twin - 1 + start / PART_BYTES];
        end = range.end < part->range.end ? range.end : part->range.end;
        SITU_TRY(remote_write(self, device, part->address + start % PART_BYTES, member->shadow + start,
                              end - start));
    }
    return SITU_OK;
}

static uint32_t granule_at(uint64_t address)
{
    return (uint32_t)(address / GRANULE_BYTES);
}

static uint64_t directory_of(const host_thread *self, const watchlist *list)
{
    return remote_address(self, list->twins.blocks.items[0]) + VM_ELEMENTS_OFFSET;
}

static situ_status add_range(const host_thread *self, remote *device, const watchlist *list,
                             vm_changed_block changed, changed_ranges *out)
{
    size_t index = (changed.entry - granule_at(directory_of(self, list))) / (sizeof(vm_twin) / GRANULE_BYTES);
    changed_range range =
        index < list->twins.parts.count ? list->twins.parts.items[index].range : (changed_range){0};
    range.start += (size_t)changed.block * VM_TWIN_BLOCK_BYTES;
    if (range.start >= range.end)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u listed an unknown block", device->number);
    if (range.end > range.start + VM_TWIN_BLOCK_BYTES)
        range.end = range.start + VM_TWIN_BLOCK_BYTES;
    size_t last = out->count - 1;
    if (out->count > 0 && out->items[last].member == range.member && out->items[last].end == range.start)
        out->items[last].end = range.end;
    else if (range.member->copy && !vector_push(out, range))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

/* With no `out`, only the last block of each round is read, to go on from. */
static situ_status compare(const host_thread *self, remote *device, const watchlist *list,
                           vm_changed_block *blocks, changed_ranges *out)
{
    vm_changed_block from = {granule_at(directory_of(self, list)), 0};
    for (uint32_t count = VM_MOST_LISTED_BLOCKS; count == VM_MOST_LISTED_BLOCKS;) {
        exchange_order(device, VM_ORDER_COMPARE, 0, (uint32_t[]){from.entry, from.block}, 2);
        SITU_TRY(exchange_run(self, &device, 1));
        count = device->control.reply.words[0];
        if (count == 0 || count > VM_MOST_LISTED_BLOCKS)
            break;
        uint32_t skipped = out ? 0 : count - 1;
        SITU_TRY(remote_read(self, device, VM_EXCHANGE_AREA + skipped * sizeof *blocks, blocks + skipped,
                             (count - skipped) * sizeof *blocks));
        for (uint32_t i = 0; out && i < count; i++)
            SITU_TRY(add_range(self, device, list, blocks[i], out));
        from = blocks[count - 1];
    }
    return SITU_OK;
}

situ_status twins_compare(const host_thread *self, remote *device, const watchlist *list, changed_ranges *out)
{
    if (list->twins.blocks.count == 0)
        return SITU_OK;
    vm_changed_block *blocks = malloc(VM_EXCHANGE_BYTES);
    situ_status status = blocks ? compare(self, device, list, blocks, out) : situ_fail_memory(self->error);
    free(blocks);
    return status;
}

/* An instance is compared as a whole. */
static bool deserves_twin(const host_thread *self, const remote *device, const watch *member)
{
    bool is_dpu = self->session->facts.architecture == DEVICE_ARCHITECTURE_DPU;
    return member->copy && watch_may_be_written(member) && member->first_call != device->watched.call_count &&
           member->size_bytes >= (is_dpu ? LEAST_BYTES_ON_DPU : 0) &&
           (member->list->shape->form == CROSS_ARRAY || member->size_bytes <= VM_TWIN_BLOCK_BYTES);
}

static situ_status plan_parts(const host_thread *self, const remote *device, watchlist *list)
{
    VECTOR_EACH (member, &list->members) {
        size_t size_bytes = deserves_twin(self, device, *member) ? (*member)->size_bytes : 0;
        for (size_t start = 0; start < size_bytes; start += PART_BYTES) {
            changed_range range = {*member, start,
                                   size_bytes - start < PART_BYTES ? size_bytes : start + PART_BYTES};
            if (!vector_push(&list->twins.parts, (twin_part){.range = range}))
                return situ_fail_memory(self->error);
            if (start == 0)
                (*member)->first_twin = list->twins.parts.count;
        }
    }
    return SITU_OK;
}

/* Finding room may collect, and so pull, which can fail in other ways. */
static bool clear_if_out_of_memory(const host_thread *self)
{
    JNIEnv *env = self->env;
    jthrowable failure = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    bool is_full = (*env)->IsInstanceOf(env, failure, self->session->java.out_of_memory);
    if (!is_full)
        (*env)->Throw(env, failure);
    host_thread_drop(self, failure);
    return is_full;
}

/* Gives the address of its elements, or 0 if the heap is so full that the device has asked for all twins
 * back. */
static situ_status add_block(const host_thread *self, remote *device, watchlist *list, size_t size_bytes,
                             uint64_t *out)
{
    uint64_t address;
    *out = 0;
    situ_status status = heap_take(self, device, VM_ELEMENTS_OFFSET + size_bytes, &address);
    if (status == SITU_JAVA_EXCEPTION && clear_if_out_of_memory(self))
        return SITU_OK;
    SITU_TRY(status);
    uint32_t header[] = {VM_CLASS_LONG_ARRAY, granule_at(size_bytes)};
    SITU_TRY(remote_write(self, device, address, header, sizeof header));
    if (list->twins.parts.count == 0)
        return SITU_OK;
    *out = address + VM_ELEMENTS_OFFSET;
    return vector_push(&list->twins.blocks, (vm_ref)(address >> self->session->reference_shift))
               ? SITU_OK
               : situ_fail_memory(self->error);
}

static size_t size_of(const twin_part *part)
{
    return part->range.end - part->range.start;
}

static situ_status add_blocks(const host_thread *self, remote *device, watchlist *list, bool *fits)
{
    twin_part *parts = list->twins.parts.items;
    size_t count = list->twins.parts.count;
    uint64_t address;
    SITU_TRY(add_block(self, device, list, (count + 1) * sizeof(vm_twin), &address));
    for (size_t first = 0, end = 0; address && first < count;) {
        size_t size_bytes = 0;
        while (end < count && size_bytes + size_of(&parts[end]) <= PART_BYTES)
            size_bytes += size_of(&parts[end++]);
        SITU_TRY(add_block(self, device, list, size_bytes, &address));
        for (size_t offset = 0; first < end; offset += size_of(&parts[first++]))
            parts[first].address = address + offset;
    }
    *fits = address;
    return SITU_OK;
}

/* Finding room may have collected some members. */
static situ_status write_directory(const host_thread *self, remote *device, const watchlist *list)
{
    size_t count = list->twins.parts.count;
    vm_twin *entries = calloc(count + 1, sizeof *entries);
    if (!entries)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++) {
        const twin_part *part = &list->twins.parts.items[i];
        vm_ref copy = part->range.member->copy;
        entries[i] = (vm_twin){granule_at(remote_address(self, copy) + part->range.start),
                               granule_at(part->address), copy ? size_of(part) / GRANULE_BYTES : 0};
    }
    situ_status status =
        remote_write(self, device, directory_of(self, list), entries, count * sizeof *entries);
    free(entries);
    return status;
}

static situ_status build(const host_thread *self, remote *device, watchlist *list, bool *fits)
{
    SITU_TRY(plan_parts(self, device, list));
    SITU_TRY(add_blocks(self, device, list, fits));
    if (!*fits) {
        list->twins.refusals += list->twins.refusals < MOST_DOUBLINGS;
        list->twins.next_try =
            device->watched.call_count + ((uint64_t)FIRST_RETRY_CALLS << list->twins.refusals);
        return SITU_OK;
    }
    SITU_TRY(write_directory(self, device, list));
    return twins_compare(self, device, list, NULL);
}

situ_status twins_prepare(const host_thread *self, remote *device, watchlist *list)
{
    if (list->twins.is_unsettled || device->watched.call_count < list->twins.next_try ||
        list->size_bytes < LEAST_MISSING_BYTES || 2 * list->size_bytes > self->session->facts.memory_bytes)
        return SITU_OK;
    size_t missing_bytes = 0;
    VECTOR_EACH (member, &list->members)
        if (!(*member)->first_twin && deserves_twin(self, device, *member))
            missing_bytes += (*member)->size_bytes;
    if (missing_bytes < LEAST_MISSING_BYTES + list->twins.parts.count)
        return SITU_OK;
    twins_release(list);
    bool fits = false;
    situ_status status = build(self, device, list, &fits);
    if (status != SITU_OK || !fits)
        twins_release(list);
    return status;
}
