/* An address that a guard will keep from being used may be anything, so each range is cut to the rows. */
#include "vm/dpu/kernel.h"
#include "vm/kernels/support.h"
#include "vm/memory.h"

static uint8_t *byte_of(const vm_view *view, uint32_t address)
{
    return (uint8_t *)(view + 1) + (address - view->start);
}

void vm_view_open(vm_view *view, const uint64_t *words, uint32_t rank, uint32_t element_shift,
                  uint32_t size_bytes, vm_view_use use)
{
    int32_t first = vm_array_row(words, rank, false);
    int32_t end = vm_array_row(words, rank, true);
    *view = (vm_view){.size_bytes = (uint16_t)size_bytes, .use = (uint16_t)use};
    if (first >= end)
        return;
    view->low = vm_row_address(words, element_shift, first);
    view->high = vm_row_address(words, element_shift, end);
}

/* Writes part of a granule, whose other bytes may be a neighbour's. */
__attribute__((noinline)) static void merge_granule(const vm_view *view, uint32_t from, uint32_t to)
{
    uint8_t *granule = vm_self()->buffers;
    vm_lock();
    vm_read(granule, from & ~7U, 8);
    for (uint32_t address = from; address < to; address++)
        granule[address % 8] = *byte_of(view, address);
    vm_write(from & ~7U, granule, 8);
    vm_unlock();
}

__attribute__((noinline)) static void write_ragged(const vm_view *view, uint32_t from, uint32_t to)
{
    if (from & 7) {
        merge_granule(view, from, vm_minimum(to, (from | 7) + 1));
        from = (from | 7) + 1;
    }
    if (to & 7 && to > from)
        merge_granule(view, to & ~7U, to);
    if (from < (to & ~7U))
        vm_write(from, byte_of(view, from), (to & ~7U) - from);
}

static inline void write_below(const vm_view *view, uint32_t limit)
{
    uint32_t from = vm_maximum(view->start, view->low);
    uint32_t to = vm_minimum(view->start + view->size_bytes, limit);
    if (from >= to)
        return;
    if ((from | to) & 7)
        write_ragged(view, from, to);
    else
        vm_write(from, byte_of(view, from), to - from);
}

void vm_view_close(const vm_view *view)
{
    write_below(view, view->high);
}

/* Only the granule that is partly written stays. */
static uint32_t move_overwriting(vm_view *view, uint32_t address)
{
    uint32_t start = address & ~7U;
    write_below(view, vm_minimum(start, view->high));
    if (start - view->start < view->size_bytes)
        *(uint64_t *)(view + 1) = *(const uint64_t *)byte_of(view, start);
    return view->start = start;
}

uint32_t vm_view_move(vm_view *view, uint32_t address, uint32_t size_bytes)
{
    if (view->use == VM_VIEW_OVERWRITES)
        return move_overwriting(view, address);
    if (view->use == VM_VIEW_UPDATES)
        vm_view_close(view);
    uint32_t size = view->size_bytes;
    bool goes_down = view->start - address - 1 < size;
    uint32_t start = view->start = (goes_down ? address + size_bytes + 7 - size : address) & ~7U;
    uint32_t from = vm_maximum(start, view->low & ~7U);
    uint32_t to = vm_minimum(start + size, (view->high + 7) & ~7U);
    if (from < to)
        vm_read(byte_of(view, from), from, to - from);
    return start;
}
