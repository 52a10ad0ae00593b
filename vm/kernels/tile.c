/*
 * A *tile* is a tasklet's buffer in WRAM over part of its own rows of an array. The kernel moves it to where
 * the next accesses are, and what was changed is written back first. An address that a predicate will keep
 * from being used may be anything, so each transfer is cut to the rows.
 *
 * A DMA moves whole granules of 8 bytes, and the rows' first and last may be partly a neighbour's. Those are
 * read, merged and written under a lock, so that neither tasklet undoes the other's stores.
 */
#include "vm/dpu/kernel.h"
#include "vm/kernels/support.h"
#include "vm/memory.h"

#define INLINE __attribute__((always_inline)) static inline

INLINE uint8_t *byte_of(const vm_tile *tile, uint32_t address)
{
    return (uint8_t *)(tile + 1) + (address - tile->start);
}

INLINE void merge_granule(const vm_tile *tile, uint32_t from, uint32_t to)
{
    _Alignas(8) uint8_t granule[8];
    uint32_t lock = vm_granule_lock(from);
    vm_read(granule, from, sizeof granule);
    for (uint32_t address = from; address < to; address++)
        granule[address % 8] = *byte_of(tile, address);
    vm_write(from, granule, sizeof granule);
    vm_granule_unlock(lock);
}

__attribute__((noinline)) void vm_tile_write_ragged(const vm_tile *tile, uint32_t from, uint32_t to)
{
    while (from < to) {
        uint32_t end = to & ~7U;
        if (from & 7 || from == end) {
            end = vm_minimum(to, (from | 7) + 1);
            merge_granule(tile, from, end);
        } else {
            vm_write(from, byte_of(tile, from), end - from);
        }
        from = end;
    }
}

INLINE void write_between(const vm_tile *tile, uint32_t low, uint32_t high)
{
    uint32_t from = vm_maximum(tile->start, low);
    uint32_t to = vm_minimum(tile->start + tile->size_bytes, high);
    if (from >= to)
        return;
    if (__builtin_expect((from | to) & 7, 0))
        vm_tile_write_ragged(tile, from, to);
    else
        vm_write(from, byte_of(tile, from), to - from);
}

__attribute__((noinline)) void vm_tile_close(const vm_tile *tile)
{
    write_between(tile, tile->low, tile->high);
}

/* Only the granule that is partly written stays. */
uint32_t vm_tile_fill_up(vm_tile *tile, uint32_t address, uint32_t size_bytes)
{
    (void)size_bytes;
    uint32_t start = address & ~7U;
    write_between(tile, tile->low, vm_minimum(start, tile->high));
    if (address != start && start - tile->start < tile->size_bytes)
        *(uint64_t *)(tile + 1) = *(const uint64_t *)byte_of(tile, start);
    return tile->start = start;
}

uint32_t vm_tile_fill_down(vm_tile *tile, uint32_t address, uint32_t size_bytes)
{
    uint32_t end = (address + size_bytes + 7) & ~7U;
    write_between(tile, vm_maximum(end, tile->low), tile->high);
    if (address + size_bytes != end && end - 8 - tile->start < tile->size_bytes)
        *(uint64_t *)byte_of(tile, tile->start + tile->size_bytes - 8) =
            *(const uint64_t *)byte_of(tile, end - 8);
    return tile->start = end - tile->size_bytes;
}

__attribute__((noinline)) uint32_t vm_tile_read(vm_tile *tile, uint32_t address, uint32_t size_bytes)
{
    uint32_t size = tile->size_bytes;
    bool goes_down = tile->start - address - 1 < size;
    uint32_t start = (__builtin_expect(goes_down, 0) ? address + size_bytes + 7 - size : address) & ~7U;
    uint32_t from = vm_maximum(start, tile->low & ~7U);
    uint32_t to = vm_minimum(start + size, (tile->high + 7) & ~7U);
    tile->start = start;
    if (from < to)
        vm_read(byte_of(tile, from), from, to - from);
    return start;
}

uint32_t vm_tile_update(vm_tile *tile, uint32_t address, uint32_t size_bytes)
{
    vm_tile_close(tile);
    return vm_tile_read(tile, address, size_bytes);
}
