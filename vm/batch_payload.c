/*
 * Each transfer costs the host far more than a copy costs the device, and one transfer reaches many devices
 * only if the address is the same on all. So the objects that calls take and give travel in the batch area
 * with the calls. Before the calls, the arguments' heap image is copied to its place in the heap. After them,
 * two things are copied behind the results: the part of the heap that the host wants back, and a *prefix* of
 * each object returned, which is the bytes around its start that the host expects to read first.
 */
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

/* Gives where the next prefixes go. */
static vm_address copy_prefixes(vm_address to, vm_address results, vm_address description, vm_ref last)
{
    _Alignas(8) vm_result_prefix prefix;
    vm_read(&prefix, description, sizeof prefix);
    uint64_t pair = 0;
    for (uint32_t i = 0; i < prefix.count; i++, to += prefix.size_bytes) {
        pair = i % 2 ? vm_high(pair) : vm_load_pair(results + prefix.results_offset + i * sizeof(vm_ref));
        vm_ref object = (vm_ref)pair;
        if (object && object <= last)
            copy(to, vm_address_of(object) - prefix.lead_bytes, prefix.size_bytes);
    }
    return to;
}

void vm_run_batch_with_payload(uint32_t group_count, uint32_t call_bytes, uint32_t result_bytes,
                               vm_granule offset)
{
    _Alignas(8) vm_batch_payload payload;
    vm_address start = VM_BATCH_AREA + vm_granule_bytes(offset);
    vm_read(&payload, start, sizeof payload);
    vm_address description = start + sizeof payload + payload.image_bytes;
    copy(vm_address_of(payload.image), start + sizeof payload, payload.image_bytes);

    vm_run_batch(group_count, call_bytes);

    vm_address to = VM_BATCH_AREA + call_bytes + result_bytes;
    copy(to, vm_address_of(payload.returned), payload.returned_bytes);
    to += payload.returned_bytes;
    for (; description < start + payload.size_bytes; description += sizeof(vm_result_prefix))
        to = copy_prefixes(to, VM_BATCH_AREA + call_bytes, description, payload.last_object);
}
