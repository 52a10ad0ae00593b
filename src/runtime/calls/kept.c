#include "runtime/calls/kept.h"

#include "runtime/core/pins.h"

struct kept_objects {
    remote *device;
    reference_list objects;
};

static situ_status start(const host_thread *self, uint64_t handle, kept_objects **out)
{
    remote *device;
    SITU_TRY(remote_numbered(self, handle_device(handle), &device));
    kept_objects *list = calloc(1, sizeof *list);
    if (!list)
        return situ_fail_memory(self->error);
    list->device = device;
    situ_status status = vector_push(&list->objects, (vm_ref)handle)
                             ? pins_add_list(self, device, &list->objects)
                             : situ_fail_memory(self->error);
    if (status == SITU_OK)
        *out = list;
    else
        kept_free(list);
    return status;
}

situ_status kept_add(const host_thread *self, kept_objects **list, uint64_t handle)
{
    if (!*list)
        return start(self, handle, list);
    return vector_push(&(*list)->objects, (vm_ref)handle) ? SITU_OK : situ_fail_memory(self->error);
}

situ_status kept_free(kept_objects *list)
{
    pins_remove_list(list->device, &list->objects);
    vector_release(&list->objects);
    free(list);
    return SITU_OK;
}
