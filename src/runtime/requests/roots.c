/*
 * A device's collector cannot see what the host refers to, so at each collection it asks for the host's
 * roots: the objects with live proxies, the cells of static fields and what they hold, the lasting replicas,
 * the twins and the pins. The list is gathered at the first request. It goes through the exchange area, as
 * much as fits at a time; each request says how many the device has taken, and an answer of 0 ends the list.
 *
 * A proxy that the program has dropped still counts until the host's own collector has run. So before the
 * device's last try, after which its heap counts as full, the host collects too.
 */
#include "runtime/requests/roots.h"

#include "runtime/core/exchange.h"
#include "runtime/core/heap.h"
#include "runtime/core/pins.h"
#include "runtime/marshal/proxies.h"
#include "runtime/sharing/sharing.h"

enum { ROOTS_AT_ONCE = VM_EXCHANGE_BYTES / sizeof(vm_ref) };

static situ_status gather(const host_thread *self, remote *device, bool is_last_try)
{
    if (is_last_try && proxies_exist(device))
        SITU_TRY(host_thread_collect(self));
    reference_list *roots = &device->roots;
    roots->count = 0;
    SITU_TRY(sharing_list_roots(self, device, is_last_try, roots));
    SITU_TRY(proxies_list(self, device, roots));
    SITU_TRY(pins_list(self, device, roots));
    /* A transfer is whole 8-byte words. */
    if (roots->count % 2 && !vector_push(roots, roots->items[0]))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status roots_serve(const host_thread *self, remote *device, uint32_t taken, bool is_last_try)
{
    heap_give_up_gap(device);
    if (taken == 0)
        SITU_TRY(gather(self, device, is_last_try));
    size_t count = taken < device->roots.count ? device->roots.count - taken : 0;
    if (count > ROOTS_AT_ONCE)
        count = ROOTS_AT_ONCE;
    bool wants_marks = device->replicas.by_copy.count > 0;
    exchange_answer(device, count == 0 && wants_marks ? VM_WANTS_MARKS : count);
    if (count == 0)
        return SITU_OK;
    return remote_write(self, device, VM_EXCHANGE_AREA, device->roots.items + taken, count * sizeof(vm_ref));
}
