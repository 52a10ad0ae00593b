#include "runtime/core/pins.h"

situ_status pins_add_list(const host_thread *self, remote *device, const reference_list *list)
{
    return vector_push(&device->pins.lists, list) ? SITU_OK : situ_fail_memory(self->error);
}

void pins_remove_list(remote *device, const reference_list *list)
{
    VECTOR_EACH (pinned, &device->pins.lists)
        if (*pinned == list) {
            *pinned = device->pins.lists.items[--device->pins.lists.count];
            return;
        }
}

situ_status pins_add(const host_thread *self, remote *device, vm_ref object, size_t *place)
{
    if (!vector_reserve(&device->pins.objects, device->pins.objects.count + 1) ||
        !vector_push(&device->pins.places, place))
        return situ_fail_memory(self->error);
    *place = device->pins.objects.count;
    device->pins.objects.items[device->pins.objects.count++] = object;
    return SITU_OK;
}

void pins_remove(remote *device, size_t place)
{
    device->pins.objects.items[place] = device->pins.objects.items[--device->pins.objects.count];
    device->pins.places.items[place] = device->pins.places.items[--device->pins.places.count];
    *device->pins.places.items[place] = place;
}

situ_status pins_list(const host_thread *self, const remote *device, reference_list *objects)
{
    SITU_TRY(reference_list_append(self, objects, &device->pins.objects));
    VECTOR_EACH (list, &device->pins.lists)
        SITU_TRY(reference_list_append(self, objects, *list));
    return SITU_OK;
}
