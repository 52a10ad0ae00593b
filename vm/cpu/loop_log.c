/* Compiled code adds the entries for single elements (situ.device.LoopArrays). Those for runs come from here.
 */
#include "vm/cpu/loop_log.h"

#include "vm/cpu/loop_state.h"
#include "vm/object.h"

enum { MOST_LOG_BYTES = 256 << 20, SIZE_BITS = 4 };

typedef struct {
    int64_t place; /* an address, shifted left to make room for the number of bytes */
    uint64_t old;
} log_entry;

typedef struct {
    uint64_t next, end;
} log_cursor;

static log_cursor *cursor(void)
{
    return (log_cursor *)(vm_memory + VM_LOOP_LOG_CURSOR);
}

static uint8_t *at(uint64_t address)
{
    return (uint8_t *)((uintptr_t)vm_memory + address);
}

void vm_log_clear(void)
{
    uint64_t start = vm_region_address(VM_REGION_LOG), room = VM_TASK->region_bytes;
    *cursor() = (log_cursor){start, start + (room < MOST_LOG_BYTES ? room : MOST_LOG_BYTES)};
}

uint64_t vm_log_count(void)
{
    return (cursor()->next - vm_region_address(VM_REGION_LOG)) / sizeof(log_entry);
}

void vm_log_undo(void)
{
    const log_entry *entries = (const log_entry *)at(vm_region_address(VM_REGION_LOG));
    for (uint64_t i = vm_log_count(); i-- > 0;)
        __builtin_memcpy(at((uint64_t)(entries[i].place >> SIZE_BITS)), &entries[i].old,
                         entries[i].place & ((1 << SIZE_BITS) - 1));
    vm_log_clear();
}

static void write_run(int32_t view, uint64_t address, const uint8_t *from, uint64_t size_bytes)
{
    if ((size_bytes / sizeof(uint64_t) + 1) * sizeof(log_entry) > cursor()->end - cursor()->next)
        vm_native_stop(VM_LOOP_LOG_FULL, view, 0);
    log_entry *entry = (log_entry *)at(cursor()->next);
    for (uint64_t done = 0; done < size_bytes; done += sizeof entry->old, entry++) {
        uint64_t count = size_bytes - done;
        if (count >= sizeof entry->old)
            __builtin_memcpy(&entry->old, at(address + done), count = sizeof entry->old);
        else
            __builtin_memcpy(&entry->old, at(address + done), count);
        entry->place = (int64_t)((address + done) << SIZE_BITS | count);
    }
    cursor()->next = (uint64_t)((uint8_t *)entry - vm_memory);
    __builtin_memcpy(at(address), from, size_bytes);
}

static void read_converted(const vm_array_view *view, const uint8_t *from, uint8_t *to, uint64_t count,
                           uint32_t bytes)
{
    uint32_t stored = view->stored_bytes;
    __builtin_memset(to, 0, count * bytes);
    for (; count; count--, from += stored, to += bytes) {
        for (uint32_t i = 0; i < stored; i++)
            to[i] = from[view->flags & VM_VIEW_SWAPPED ? stored - 1 - i : i];
    }
}

void vm_native_copyRun(int32_t view, int64_t first, vm_ref values, int32_t bytes, int32_t writes)
{
    const vm_array_view *used = (const vm_array_view *)(vm_memory + VM_LOOP_VIEWS + view);
    int64_t count = vm_header_length(vm_header_of_present(values));
    uint8_t *elements = vm_memory + vm_address_of(values) + VM_ELEMENTS_OFFSET;
    if (writes && !(used->flags & VM_VIEW_WRITABLE))
        vm_native_stop(VM_LOOP_NOT_LEASED, view, first);
    if (first < used->first || first > used->end - count)
        vm_native_stop(VM_LOOP_OUTSIDE, view, first < used->first || first > used->end ? first : used->end);
    uint64_t address = used->address + (uint64_t)first * used->stored_bytes;
    if (writes)
        write_run(view, address, elements, (uint64_t)(count * bytes));
    else if (used->flags & VM_VIEW_CONVERTED)
        read_converted(used, at(address), elements, (uint64_t)count, (uint32_t)bytes);
    else
        __builtin_memcpy(elements, at(address), (uint64_t)(count * bytes));
}
