#include "vm/batch_payload.h"

#include "vm/batch.h"

#ifdef VM_DIRECT_MEMORY

static void copy(vm_address to, vm_address from, uint32_t size_bytes)
{
    vm_move(to, from, size_bytes);
}

#else

/* Whole granules that do not overlap need far fewer instructions than vm_move takes. */
__attribute__((noinline)) static void copy(vm_address to, vm_address from, uint32_t size_bytes)
{
    for (uint32_t done = 0; done < size_bytes; done += VM_BUFFER_BYTES) {
        uint32_t piece = vm_minimum(size_bytes - done, VM_BUFFER_BYTES);
        vm_read(vm_self()->buffers, from + done, piece);
        vm_write(to + done, vm_self()->buffers, piece);
    }
}

#endif

/* Gives where the next windows go. */
static vm_address copy_windows(vm_address to, vm_address results, vm_address description, vm_ref last)
{
    _Alignas(8) vm_result_prefix windows;
    vm_read(&windows, description, sizeof windows);
    uint64_t pair = 0;
    for (uint32_t i = 0; i < windows.count; i++, to += windows.size_bytes) {
        pair = i % 2 ? vm_high(pair) : vm_load_pair(results + windows.results_offset + i * sizeof(vm_ref));
        vm_ref object = (vm_ref)pair;
        if (object && object <= last)
            copy(to, vm_address_of(object) - windows.lead_bytes, windows.size_bytes);
    }
    return to;
}

void vm_run_batch_with_payload(uint32_t group_count, uint32_t call_bytes, uint32_t result_bytes,
                               vm_granule offset)
{
    _Alignas(8) vm_batch_payload payload;
    vm_address start = VM_BATCH_AREA + vm_granule_bytes(offset);
    vm_read(&payload, start, sizeof payload);
    vm_address windows = start + sizeof payload + payload.image_bytes;
    copy(vm_address_of(payload.image), start + sizeof payload, payload.image_bytes);

    vm_run_batch(group_count, call_bytes);

    vm_address to = VM_BATCH_AREA + call_bytes + result_bytes;
    copy(to, vm_address_of(payload.returned), payload.returned_bytes);
    to += payload.returned_bytes;
    for (; windows < start + payload.size_bytes; windows += sizeof(vm_result_prefix))
        to = copy_windows(to, VM_BATCH_AREA + call_bytes, windows, payload.last_object);
}
