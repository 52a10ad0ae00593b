/*
 * The collector's map has two bits for each granule (8 bytes) of the heap. They lie in cells of 32 granules,
 * so that the smallest DMA fetches one cell:
 *
 *     cell:  used (32) | start (32)
 *
 * A used granule belongs to an object that the last collection found alive, or to a run handed out since.
 * Each unbroken row of used granules begins with a start; more starts lie on objects inside it, though not on
 * all. In the map that a collection builds, a start that is not yet used is an object still to be scanned.
 */
#ifndef SITU_VM_MAP_H
#define SITU_VM_MAP_H

#include "vm/memory.h"

enum { VM_CELL_SHIFT = 5, VM_CELL_GRANULES = 1 << VM_CELL_SHIFT };

/* The address of the cell for granule 0. */
typedef vm_address vm_map;

typedef enum { VM_MAP_FREE, VM_MAP_USED, VM_MAP_UNSCANNED } vm_map_state;

static inline vm_granule vm_cell_start(vm_granule granule)
{
    return granule & ~(vm_granule)(VM_CELL_GRANULES - 1);
}

static inline vm_address vm_map_cell(vm_map map, vm_granule granule)
{
    return map + vm_granule_bytes(granule >> VM_CELL_SHIFT);
}

static inline uint32_t vm_map_bit(vm_granule granule)
{
    return 1U << granule % VM_CELL_GRANULES;
}

static inline bool vm_map_is_used(vm_map map, vm_granule granule)
{
    return (uint32_t)vm_load_pair(vm_map_cell(map, granule)) & vm_map_bit(granule);
}

/* False if it was one already. */
static inline bool vm_map_set_start(vm_map map, vm_granule granule)
{
    vm_address address = vm_map_cell(map, granule);
    uint64_t cell = vm_load_pair(address);
    if (vm_high(cell) & vm_map_bit(granule))
        return false;
    vm_store_pair(address, cell | vm_pair(0, vm_map_bit(granule)));
    return true;
}

void vm_map_set_used(vm_map map, vm_granule from, vm_granule to);

/* The same where no start lies after the first cell. It overwrites the tasklet's buffers. */
void vm_map_set_run_used(vm_map map, vm_granule from, vm_granule to);

/* Both ends are on cells. */
void vm_map_clear(vm_map map, vm_granule from, vm_granule to);

/* The first granule in that state, or `to`. */
vm_granule vm_map_find(vm_map map, vm_map_state state, vm_granule from, vm_granule to);

/* The nearest start at or below a used granule. */
vm_granule vm_map_start_below(vm_map map, vm_granule granule);

#endif
