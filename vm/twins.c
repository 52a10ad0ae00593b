/*
 * Compiled code does not record its stores, or programs that share nothing would pay. So the host learns what
 * a call wrote in a large array by having the device compare the array with a copy from before the call. A
 * block that differs is listed, and copied to the twin for the next time.
 */
#include "vm/twins.h"

#include "vm/runtime.h"

enum { BLOCK_GRANULES = VM_TWIN_BLOCK_BYTES / 8, PIECE_GRANULES = VM_BUFFER_BYTES / 16 };

#ifdef VM_DIRECT_MEMORY

static bool differ(vm_granule first, vm_granule second, uint32_t size)
{
    uint64_t difference = 0;
    for (uint32_t i = 0; i < size; i++)
        difference |= vm_load_pair(vm_granule_bytes(first) + vm_granule_bytes(i)) ^
                      vm_load_pair(vm_granule_bytes(second) + vm_granule_bytes(i));
    return difference;
}

#else

static bool differ(vm_granule first, vm_granule second, uint32_t size)
{
    uint64_t *pairs = (uint64_t *)vm_self()->buffers;
    for (uint32_t done = 0; done < size; done += PIECE_GRANULES) {
        uint32_t piece = vm_minimum(size - done, PIECE_GRANULES);
        vm_read(pairs, vm_granule_bytes(first + done), piece * 8);
        vm_read(pairs + PIECE_GRANULES, vm_granule_bytes(second + done), piece * 8);
        for (const uint64_t *pair = pairs; pair < pairs + piece; pair++)
            if (pair[0] != pair[PIECE_GRANULES])
                return true;
    }
    return false;
}

#endif

uint32_t vm_compare_twins(vm_granule entry, uint32_t block)
{
    uint32_t count = 0;
    for (uint64_t places; (places = vm_load_pair(vm_granule_bytes(entry))); entry += 2, block = 0) {
        vm_granule size = (uint32_t)vm_load_pair(vm_granule_bytes(entry + 1));
        for (vm_granule done = block * BLOCK_GRANULES; done < size; done += BLOCK_GRANULES) {
            vm_granule array = (uint32_t)places + done, twin = vm_high(places) + done;
            uint32_t part = vm_minimum(size - done, BLOCK_GRANULES);
            if (!differ(array, twin, part))
                continue;
            vm_move(vm_granule_bytes(twin), vm_granule_bytes(array), vm_granule_bytes(part));
            vm_store_pair(VM_EXCHANGE_AREA + count * 8, vm_pair(entry, done / BLOCK_GRANULES));
            if (++count == VM_MOST_LISTED_BLOCKS)
                return count;
        }
    }
    return count;
}
