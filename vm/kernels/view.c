#include "vm/dpu/kernel.h"
#include "vm/kernels/block.h"
#include "vm/memory.h"

static int32_t least(int32_t first, int32_t second)
{
    return first < second ? first : second;
}

static int32_t most(int32_t first, int32_t second)
{
    return first > second ? first : second;
}

static const vm_placement *placement_of(const vm_view *view)
{
    return (const vm_placement *)(vm_settings.stack_end + view->placement);
}

static int32_t size_of(const vm_view *view)
{
    return view->size_bytes & ~VM_VIEW_OVERWRITES;
}

static uint8_t *byte_of(const vm_view *view, int32_t offset)
{
    return (uint8_t *)(view + 1) + (offset - view->start);
}

static inline void copy(uint8_t *buffer, uint32_t address, int32_t size_bytes, bool out)
{
    if (out)
        vm_write(address, buffer, (uint32_t)size_bytes);
    else
        vm_read(buffer, address, (uint32_t)size_bytes);
}

__attribute__((noinline)) static void copy_parts(const vm_placement *array, uint8_t *buffer, int32_t from,
                                                 int32_t to, bool out)
{
    while (from < to) {
        bool is_own = from >= 0 && from < array->own_bytes;
        int32_t end = least(to, from < 0 ? 0 : is_own ? array->own_bytes : to);
        copy(buffer,
             (from < 0 ? array->before
              : is_own ? array->own
                       : array->after) +
                 (uint32_t)from,
             end - from, out);
        buffer += end - from;
        from = end;
    }
}

__attribute__((always_inline)) static inline void copy_range(const vm_view *view, int32_t from, int32_t to,
                                                             bool out)
{
    const vm_placement *array = placement_of(view);
    if (from >= 0 && to <= array->own_bytes && from < to)
        copy(byte_of(view, from), array->own + (uint32_t)from, to - from, out);
    else
        copy_parts(array, byte_of(view, from), from, to, out);
}

/* Writes part of a granule, whose other bytes may be a neighbour's. */
__attribute__((noinline)) static void merge_granule(const vm_view *view, int32_t from, int32_t to)
{
    _Alignas(8) uint8_t granule[8];
    int32_t start = from & ~7;
    vm_lock();
    copy_parts(placement_of(view), granule, start, start + 8, false);
    for (int32_t offset = from; offset < to; offset++)
        granule[offset - start] = *byte_of(view, offset);
    copy_parts(placement_of(view), granule, start, start + 8, true);
    vm_unlock();
}

__attribute__((always_inline)) static inline void flush(const vm_view *view)
{
    if (view->write_low == view->write_high)
        return;
    int32_t from = most(view->start, view->write_low);
    int32_t to = least(view->start + size_of(view), view->write_high);
    if (from >= to)
        return;
    if (from & 7) {
        merge_granule(view, from, least(to, (from | 7) + 1));
        from = (from | 7) + 1;
    }
    if (to & 7 && to > from)
        merge_granule(view, to & ~7, to);
    copy_range(view, from, to & ~7, true);
}

void vm_view_flush(const vm_view *view)
{
    flush(view);
}

int32_t vm_view_move(vm_view *view, int32_t offset, int32_t size_bytes)
{
    flush(view);
    int32_t size = size_of(view);
    bool goes_down = offset < view->start && offset >= view->start - size;
    int32_t start = (goes_down ? offset + size_bytes + 7 - size : offset) & ~7;
    int32_t end = start + size;
    view->start = start;
    if (view->size_bytes & VM_VIEW_OVERWRITES) {
        if (start == offset)
            return start;
        end = start + 8;
    }
    const vm_placement *array = placement_of(view);
    copy_range(view, most(start, array->low), least(end, array->high), false);
    return start;
}
