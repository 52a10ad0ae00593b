/*
 * The log has what is needed to undo a stretch's writes to resident arrays. Compiled code adds an entry for
 * each single element (situ.device.LoopArrays). A run of elements is a block of their old bytes, and then an
 * entry with no bytes of its own, since the log is read backwards. A loop that fills its arrays in order has
 * its part of them saved ahead as such a run, so that its stores are plain, and can be vectorised.
 */
#include "vm/cpu/loop_log.h"

#include "vm/cpu/loop_state.h"
#include "vm/object.h"

enum { MOST_LOG_BYTES = 256 << 20, SIZE_BITS = 4 };

typedef struct {
    int64_t place; /* an address, shifted left to make room for the number of bytes */
    uint64_t old;  /* or the bytes of a block */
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

uint64_t *vm_touched_bytes(void)
{
    return (uint64_t *)at(VM_LOOP_TOUCHED);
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

static uint64_t entries_for(uint64_t size_bytes)
{
    return (size_bytes + sizeof(log_entry) - 1) / sizeof(log_entry);
}

void vm_log_undo(void)
{
    const log_entry *first = (const log_entry *)at(vm_region_address(VM_REGION_LOG));
    for (const log_entry *end = first + vm_log_count(); end > first;) {
        const log_entry *entry = --end;
        uint8_t *place = at((uint64_t)(entry->place >> SIZE_BITS));
        uint64_t size_bytes = entry->place & ((1 << SIZE_BITS) - 1);
        end -= size_bytes ? 0 : entries_for(entry->old);
        __builtin_memcpy(place, size_bytes ? (const void *)&entry->old : end,
                         size_bytes ? size_bytes : entry->old);
    }
    vm_log_clear();
}

static void save_run(const vm_array_view *view, int64_t first, uint64_t count)
{
    uint64_t address = view->address + (uint64_t)first * view->stored_bytes,
             size_bytes = count * view->stored_bytes;
    if (entries_for(size_bytes) >= (cursor()->end - cursor()->next) / sizeof(log_entry))
        vm_native_stop(VM_LOOP_LOG_FULL, 0, 0);
    log_entry *block = (log_entry *)at(cursor()->next);
    __builtin_memcpy(block, at(address), size_bytes);
    block[entries_for(size_bytes)] = (log_entry){(int64_t)(address << SIZE_BITS), size_bytes};
    cursor()->next += (entries_for(size_bytes) + 1) * sizeof(log_entry);
}

/* A double is exact as far as an array goes. */
static int64_t position_within(const vm_array_view *view, double count)
{
    double position = count * (double)view->positions_per_count;
    return position < (double)view->first ? view->first
           : position < (double)view->end ? (int64_t)position
                                          : view->end;
}

void vm_log_windows(int64_t counter, uint64_t iterations)
{
    vm_array_view *views = (vm_array_view *)(vm_memory + VM_LOOP_VIEWS);
    for (vm_array_view *view = views; view < views + VM_TASK->view_count; view++) {
        if (!(view->flags & VM_VIEW_WRITABLE) || !view->positions_per_count)
            continue;
        double end = (double)counter + (double)iterations * (double)VM_TASK->counter_step;
        view->window_first = position_within(view, (double)counter);
        view->window_count = position_within(view, end) - view->window_first;
        save_run(view, view->window_first, (uint64_t)view->window_count);
    }
}

static void write_run(const vm_array_view *view, int32_t number, int64_t first, int64_t count,
                      const uint8_t *from)
{
    if (!view->positions_per_count)
        save_run(view, first, (uint64_t)count);
    else if (first < view->window_first || first + count > view->window_first + view->window_count)
        vm_native_stop(VM_LOOP_NOT_SAVED, number, first);
    __builtin_memcpy(at(view->address + (uint64_t)first * view->stored_bytes), from,
                     (uint64_t)count * view->stored_bytes);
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
    *vm_touched_bytes() += (uint64_t)count * used->stored_bytes;
    if (writes)
        write_run(used, view, first, count, elements);
    else if (used->flags & VM_VIEW_CONVERTED)
        read_converted(used, at(address), elements, (uint64_t)count, (uint32_t)bytes);
    else
        __builtin_memcpy(elements, at(address), (uint64_t)(count * bytes));
}
