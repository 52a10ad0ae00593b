/*
 * A *window* is a part of an array that a compiled loop keeps in WRAM, so that most accesses need no DMA.
 * Those of loops that store are moved here. Two variables may name one array, so windows on the same part
 * share one *line* of bytes, and a store through either is seen through both. A window that writes is written
 * back when it moves or closes, but never beyond the last granule of its array, where another object may lie.
 */
#include "vm/object.h"

__attribute__((always_inline)) static inline uint8_t *line_of(const vm_array_window *window)
{
    return (uint8_t *)(uintptr_t)window->line;
}

__attribute__((always_inline)) static inline void write_back(const vm_array_window *window)
{
    if (window->written_bytes)
        vm_write(window->start, line_of(window), window->written_bytes);
}

/* Shares the line of another window on the same part, or else fills one that no other has. */
__attribute__((always_inline)) static inline uint32_t find_line(vm_windows *windows, uint32_t others,
                                                                uint32_t start, uint32_t size_bytes)
{
    uint32_t first = (uintptr_t)windows->bytes;
    uint32_t size_shift = 31 - __builtin_clz(size_bytes);
    uint32_t taken = 0;
    for (const vm_array_window *other = windows->all; others; others >>= 1, other++) {
        if (!(others & 1))
            continue;
        if (other->start == start)
            return other->line;
        taken |= 1U << ((other->line - first) >> size_shift);
    }
    uint32_t line = first + (__builtin_ctz(~taken) << size_shift);
    vm_read((void *)(uintptr_t)line, start, size_bytes);
    return line;
}

uint32_t vm_move_window(vm_ref array, uint32_t offset, uint32_t size_bytes, uint32_t how)
{
    vm_windows *windows = &vm_self()->windows;
    uint32_t number = how % VM_WINDOW_WRITES;
    vm_array_window *window = &windows->all[number];
    uint32_t others = windows->open & ~(1U << number);
    if (others != windows->open)
        write_back(window);
    windows->open |= 1U << number;

    uint32_t start = array + VM_ELEMENTS_OFFSET + offset;
    uint32_t line = find_line(windows, others, start, size_bytes);
    uint32_t written_bytes = 0;
    if (how & VM_WINDOW_WRITES) {
        uint32_t array_bytes = vm_header_length(vm_header_of(array)) << (how >> 16);
        written_bytes = vm_minimum(size_bytes, (array_bytes - offset + 7) & ~7U);
    }
    *window = (vm_array_window){start, (uint16_t)line, (uint16_t)written_bytes};
    return line;
}

void vm_close_windows(void)
{
    vm_windows *windows = &vm_self()->windows;
    const vm_array_window *window = windows->all;
    for (uint32_t open = windows->open; open; open >>= 1, window++)
        if (open & 1)
            write_back(window);
    windows->open = 0;
}
