#include "runtime/requests/roots.h"

#include "runtime/core/exchange.h"
#include "runtime/marshal/proxies.h"
#include "runtime/requests/statics.h"

enum { ROOTS_AT_ONCE = VM_EXCHANGE_BYTES / sizeof(vm_ref) };

static bool append(reference_list *roots, const reference_list *more)
{
    VECTOR_EACH (root, more)
        if (!vector_push(roots, *root))
            return false;
    return true;
}

static situ_status gather(const host_thread *self, remote *device, bool is_last_try)
{
    if (is_last_try && device->proxy_list.count > 0) {
        const bridge *java = &self->session->java;
        (*self->env)->CallStaticVoidMethod(self->env, java->system, java->collect);
        SITU_TRY(host_thread_check(self));
    }
    reference_list *roots = &device->roots;
    roots->count = 0;
    SITU_TRY(proxies_list(self, device, roots));
    SITU_TRY(statics_list(self, device, roots));
    bool complete = append(roots, &device->constants) && append(roots, &device->kept);
    VECTOR_EACH (list, &device->pins)
        complete &= append(roots, *list);
    /* A transfer is whole 8-byte words. */
    if (!complete || (roots->count % 2 && !vector_push(roots, roots->items[0])))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status roots_serve(const host_thread *self, remote *device, uint32_t taken, bool is_last_try)
{
    device->stretch_bytes = 0;
    if (taken == 0)
        SITU_TRY(gather(self, device, is_last_try));
    size_t count = taken < device->roots.count ? device->roots.count - taken : 0;
    if (count > ROOTS_AT_ONCE)
        count = ROOTS_AT_ONCE;
    exchange_answer(device, count);
    if (count == 0)
        return SITU_OK;
    return remote_write(self, device, VM_EXCHANGE_AREA, device->roots.items + taken, count * sizeof(vm_ref));
}

situ_status roots_pin(const host_thread *self, remote *device, const reference_list *list)
{
    return vector_push(&device->pins, list) ? SITU_OK : situ_fail_memory(self->error);
}

void roots_unpin(remote *device, const reference_list *list)
{
    VECTOR_EACH (pinned, &device->pins)
        if (*pinned == list) {
            *pinned = device->pins.items[--device->pins.count];
            return;
        }
}

situ_status roots_keep(const host_thread *self, remote *device, vm_ref object, size_t *place)
{
    if (!vector_reserve(&device->kept, device->kept.count + 1) || !vector_push(&device->kept_places, place))
        return situ_fail_memory(self->error);
    *place = device->kept.count;
    device->kept.items[device->kept.count++] = object;
    return SITU_OK;
}

void roots_drop(remote *device, size_t place)
{
    device->kept.items[place] = device->kept.items[--device->kept.count];
    device->kept_places.items[place] = device->kept_places.items[--device->kept_places.count];
    *device->kept_places.items[place] = place;
}
