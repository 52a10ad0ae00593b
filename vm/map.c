#include "vm/map.h"

void vm_map_set_used(vm_map map, vm_granule from, vm_granule to)
{
    uint32_t bits = -vm_map_bit(from);
    for (from = vm_cell_start(from); from < to; from += VM_CELL_GRANULES, bits = UINT32_MAX) {
        if (to - from < VM_CELL_GRANULES)
            bits &= vm_map_bit(to) - 1;
        vm_address cell = vm_map_cell(map, from);
        vm_store_pair(cell, vm_load_pair(cell) | bits);
    }
}

void vm_map_set_run_used(vm_map map, vm_granule from, vm_granule to)
{
    vm_granule second_cell = vm_cell_start(from) + VM_CELL_GRANULES;
    if (second_cell < vm_cell_start(to)) {
        vm_map_set_used(map, from, second_cell);
        from = vm_cell_start(to);
        vm_fill(vm_map_cell(map, second_cell), vm_map_cell(0, from - second_cell), vm_pair(UINT32_MAX, 0));
    }
    vm_map_set_used(map, from, to);
}

void vm_map_clear(vm_map map, vm_granule from, vm_granule to)
{
    vm_zero(vm_map_cell(map, from), vm_map_cell(0, to - from));
}

vm_granule vm_map_find(vm_map map, vm_map_state state, vm_granule from, vm_granule to)
{
    uint32_t wanted = -vm_map_bit(from);
    for (from = vm_cell_start(from); from < to; from += VM_CELL_GRANULES, wanted = UINT32_MAX) {
        uint64_t cell = vm_load_pair(vm_map_cell(map, from));
        wanted &= state == VM_MAP_USED ? (uint32_t)cell : ~(uint32_t)cell;
        if (state == VM_MAP_UNSCANNED)
            wanted &= vm_high(cell);
        if (wanted)
            return vm_minimum(from + (uint32_t)__builtin_ctz(wanted), to);
    }
    return to;
}

vm_granule vm_map_start_below(vm_map map, vm_granule granule)
{
    uint32_t wanted = 2 * vm_map_bit(granule) - 1;
    for (granule = vm_cell_start(granule);; granule -= VM_CELL_GRANULES, wanted = UINT32_MAX) {
        wanted &= vm_high(vm_load_pair(vm_map_cell(map, granule)));
        if (wanted)
            return granule + 31 - (uint32_t)__builtin_clz(wanted);
    }
}
