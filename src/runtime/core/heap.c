/*
 * The device manages its own heap, and asking it for room costs a launch. So the host reserves a gap, a run
 * of free heap that is usually much larger than it needs, and then hands out room from the gap's start with
 * no launch at all. When the gap is too small, a new one replaces it.
 *
 * The device's collector walks the heap from object to object. So the part of a gap that was handed out must
 * be filled with whole objects, with no space between them. A collection takes back the part that is left.
 */
#include "runtime/core/heap.h"

#include <inttypes.h>

#include "runtime/core/exchange.h"

enum { USUAL_GAP_BYTES = 32 << 10 };

static situ_status reserve(const host_thread *self, remote *const *devices, size_t count,
                           uint64_t least_bytes)
{
    SITU_TRY(exchange_start(self, devices, count));
    for (size_t i = 0; i < count; i++) {
        uint64_t bytes = devices[i]->wanted_bytes > least_bytes ? devices[i]->wanted_bytes : least_bytes;
        exchange_order(devices[i], VM_ORDER_RESERVE, 0,
                       (uint32_t[]){(uint32_t)bytes, (uint32_t)(bytes >> 32)}, 2);
        devices[i]->gap_bytes = 0;
    }
    SITU_TRY(exchange_run(self, devices, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t *words = devices[i]->control.reply.words;
        devices[i]->gap_address = remote_address(self, words[0]);
        devices[i]->gap_bytes = words[0] ? exchange_wide(&words[1]) : 0;
    }
    return SITU_OK;
}

situ_status heap_prepare(const host_thread *self, remote *const *devices, size_t count)
{
    VECTOR(remote *) short_of_room = {0};
    situ_status status = SITU_OK;
    for (size_t i = 0; i < count; i++)
        if (devices[i]->wanted_bytes > devices[i]->gap_bytes && !vector_push(&short_of_room, devices[i]))
            status = situ_fail_memory(self->error);
    if (status == SITU_OK)
        status = reserve(self, short_of_room.items, short_of_room.count, USUAL_GAP_BYTES);
    vector_release(&short_of_room);
    return status;
}

situ_status heap_refuse(const host_thread *self, const remote *device, uint64_t size_bytes)
{
    return bridge_throw_new(self->env, "java/lang/OutOfMemoryError", self->error,
                            "objects of %" PRIu64 " bytes do not fit in the heap of device %u", size_bytes,
                            device->number);
}

situ_status heap_take(const host_thread *self, remote *device, uint64_t size_bytes, uint64_t *address)
{
    device->wanted_bytes = size_bytes;
    SITU_TRY(heap_prepare(self, &device, 1));
    if (size_bytes > device->gap_bytes && size_bytes < USUAL_GAP_BYTES)
        SITU_TRY(reserve(self, &device, 1, 0));
    if (size_bytes > device->gap_bytes)
        return heap_refuse(self, device, size_bytes);
    *address = device->gap_address;
    device->gap_address += size_bytes;
    device->gap_bytes -= size_bytes;
    return SITU_OK;
}
