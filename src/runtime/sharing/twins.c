/*
 * All twins of a watchlist lie in one long[], so one launch compares them all:
 *
 *     header | a vm_twin for each array | zeros | the twins
 *
 * The block is made anew when enough arrays have come that it lacks. An array gets no twin in the call that
 * brings it, since many serve for one call only, and then reading it back is the cheaper way.
 */
#include "runtime/sharing/twins.h"

#include "runtime/core/exchange.h"
#include "runtime/core/heap.h"

enum { LEAST_ARRAY_BYTES = 128, LEAST_MISSING_BYTES = 2048, GRANULE_BYTES = VM_OBJECT_ALIGNMENT };

void twins_release(watchlist *list)
{
    VECTOR_EACH (member, &list->twins.members)
        (*member)->twin_address = 0;
    list->twins.members.count = 0;
    list->twins.block = 0;
}

void twins_tidy(watchlist *list)
{
    for (size_t i = 0; list->has_dropped && i < list->twins.members.count; i++)
        if (list->twins.members.items[i]->is_dropped)
            twins_release(list);
}

static uint32_t granule_at(uint64_t address)
{
    return (uint32_t)(address / GRANULE_BYTES);
}

static uint32_t first_entry(const host_thread *self, const watchlist *list)
{
    return granule_at(remote_address(self, list->twins.block) + VM_ELEMENTS_OFFSET);
}

static situ_status add_range(const host_thread *self, remote *device, const watchlist *list,
                             vm_changed_block changed, changed_ranges *out)
{
    size_t index = (changed.entry - first_entry(self, list)) / (sizeof(vm_twin) / GRANULE_BYTES);
    size_t start = (size_t)changed.block * VM_TWIN_BLOCK_BYTES, end = start + VM_TWIN_BLOCK_BYTES;
    if (index >= list->twins.members.count || start >= list->twins.members.items[index]->size_bytes)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u listed an unknown block", device->number);
    watch *member = list->twins.members.items[index];
    changed_range range = {member, start, end < member->size_bytes ? end : member->size_bytes};
    changed_range *last = out->count > 0 ? &out->items[out->count - 1] : NULL;
    if (last && last->member == member && last->end == start)
        last->end = range.end;
    else if (member->copy && !vector_push(out, range))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

/* With no `out`, only the last block of each round is read, to go on from. */
static situ_status compare(const host_thread *self, remote *device, const watchlist *list,
                           vm_changed_block *blocks, changed_ranges *out)
{
    vm_changed_block from = {first_entry(self, list), 0};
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
    if (!list->twins.block)
        return SITU_OK;
    vm_changed_block *blocks = malloc(VM_EXCHANGE_BYTES);
    situ_status status = blocks ? compare(self, device, list, blocks, out) : situ_fail_memory(self->error);
    free(blocks);
    return status;
}

static bool deserves_twin(const remote *device, const watch *member)
{
    return member->copy && member->size_bytes >= LEAST_ARRAY_BYTES &&
           member->first_call != device->watched.call_count;
}

static situ_status write_block(const host_thread *self, remote *device, watchlist *list, uint64_t address,
                               size_t count, vm_twin *entries)
{
    uint64_t next = address + VM_ELEMENTS_OFFSET + (count + 1) * sizeof *entries;
    VECTOR_EACH (member, &list->members) {
        if (!deserves_twin(device, *member))
            continue;
        entries[list->twins.members.count] =
            (vm_twin){granule_at(remote_address(self, (*member)->copy)), granule_at(next),
                      (*member)->size_bytes / GRANULE_BYTES};
        list->twins.members.items[list->twins.members.count++] = *member;
        (*member)->twin_address = next;
        next += (*member)->size_bytes;
    }
    list->twins.block = (vm_ref)(address >> self->session->reference_shift);
    SITU_TRY(remote_write(self, device, address + VM_ELEMENTS_OFFSET, entries, count * sizeof *entries));
    return twins_compare(self, device, list, NULL);
}

/* Finding room may collect, and leave fewer arrays than were counted. */
static situ_status build(const host_thread *self, remote *device, watchlist *list, size_t count,
                         size_t size_bytes, vm_twin *entries)
{
    uint64_t address;
    situ_status status = heap_take(self, device, size_bytes, &address);
    if (status == SITU_JAVA_EXCEPTION) {
        (*self->env)->ExceptionClear(self->env);
        list->twins.refused_bytes = size_bytes;
        return SITU_OK;
    }
    SITU_TRY(status);
    uint32_t header[] = {VM_CLASS_LONG_ARRAY, granule_at(size_bytes - VM_ELEMENTS_OFFSET)};
    SITU_TRY(remote_write(self, device, address, header, sizeof header));
    return write_block(self, device, list, address, count, entries);
}

situ_status twins_prepare(const host_thread *self, remote *device, watchlist *list)
{
    if (!list->shape->class->component || list->twins.is_unsettled)
        return SITU_OK;
    size_t count = 0, size_bytes = VM_ELEMENTS_OFFSET + sizeof(vm_twin), missing_bytes = 0;
    VECTOR_EACH (member, &list->members) {
        if (!deserves_twin(device, *member))
            continue;
        count++;
        size_bytes += sizeof(vm_twin) + (*member)->size_bytes;
        missing_bytes += (*member)->twin_address ? 0 : (*member)->size_bytes;
    }
    bool cannot_fit = size_bytes / GRANULE_BYTES > INT32_MAX ||
                      (list->twins.refused_bytes && size_bytes >= list->twins.refused_bytes);
    if (missing_bytes < LEAST_MISSING_BYTES || cannot_fit)
        return SITU_OK;
    twins_release(list);
    vm_twin *entries =
        vector_reserve(&list->twins.members, count) ? calloc(count + 1, sizeof *entries) : NULL;
    situ_status status =
        entries ? build(self, device, list, count, size_bytes, entries) : situ_fail_memory(self->error);
    if (status != SITU_OK)
        twins_release(list);
    free(entries);
    return status;
}
