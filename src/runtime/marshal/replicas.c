#include "runtime/marshal/replicas.h"

#include "runtime/marshal/originals.h"

enum { FIRST_PURGE_COUNT = 1 << 14 };

/* Most originals have one replica, which they name themselves. The device's index has only the others. */
static replica *find(const remote *device, const original *known, const void *image)
{
    replica *found = known->first;
    if (found && found->device == device && found->image == image)
        return found;
    size_t skipped = 0;
    do
        found = index_next(&device->replicas.by_original, known->hash, &skipped);
    while (found && (found->original != known || found->image != image));
    return found;
}

replica *replicas_find(const host_thread *self, const remote *device, jobject object, const void *image)
{
    original *known = originals_find(self, object);
    replica *found = known ? find(device, known, NULL) : NULL;
    return found || !known || !image ? found : find(device, known, image);
}

replica *replicas_rival(const remote *device, const replica *pending)
{
    return find(device, pending->original, NULL);
}

replica *replicas_at(const remote *device, vm_ref copy)
{
    return index_next(&device->replicas.by_copy, copy, &(size_t){0});
}

jobject replicas_original(const host_thread *self, remote *device, vm_ref copy)
{
    replica *found = replicas_at(device, copy);
    jobject object = found ? originals_object(self, found->original) : NULL;
    if (found && !object)
        replicas_drop(self, device, found);
    return object;
}

situ_status replicas_add(const host_thread *self, remote *device, jobject object, const void *image,
                         vm_ref copy, replica **out)
{
    original *known;
    SITU_TRY(originals_add(self, object, &known));
    replica *made = malloc(sizeof *made);
    if (!made) {
        originals_remove(self, known);
        return situ_fail_memory(self->error);
    }
    *made = (replica){.original = known, .device = device, .image = image, .copy = copy};
    if (!known->first)
        known->first = made;
    if ((known->first != made && !index_add(&device->replicas.by_original, known->hash, made)) ||
        (!image && !index_add(&device->replicas.by_copy, copy, made))) {
        replicas_drop(self, device, made);
        return situ_fail_memory(self->error);
    }
    *out = made;
    return SITU_OK;
}

situ_status replicas_adopt(const host_thread *self, remote *device, replica *placed, layout *shape,
                           const uint8_t *bytes, size_t size_bytes)
{
    jobject object = originals_object(self, placed->original), snapshot;
    SITU_TRY(watchlists_add(self, device, shape, object, placed->original->replica_count > 1, size_bytes,
                            &placed->watched, &snapshot));
    host_thread_drop(self, object);
    host_thread_drop(self, snapshot);
    memcpy(placed->watched->shadow, bytes, size_bytes);
    placed->watched->copy = placed->copy;
    watchlists_adopt(device, placed->watched);
    return SITU_OK;
}

situ_status replicas_place(const host_thread *self, remote *device, replica *pending, vm_ref copy)
{
    pending->image = NULL;
    pending->copy = copy;
    if (pending->watched) {
        pending->watched->copy = copy;
        pending->watched->first_call = device->watched.call_count;
    }
    if (!index_add(&device->replicas.by_copy, copy, pending) ||
        (pending->is_lasting && !vector_push(&device->replicas.lasting, copy)))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status replicas_make_lasting(const host_thread *self, remote *device, replica *kept)
{
    if (kept->is_lasting)
        return SITU_OK;
    SITU_TRY(originals_make_lasting(self, kept->original));
    if (!kept->image && !vector_push(&device->replicas.lasting, kept->copy))
        return situ_fail_memory(self->error);
    kept->is_lasting = true;
    return SITU_OK;
}

void replicas_drop(const host_thread *self, remote *device, replica *dropped)
{
    if (dropped->original->first == dropped)
        dropped->original->first = NULL;
    else
        index_remove(&device->replicas.by_original, dropped->original->hash, dropped);
    if (!dropped->image)
        index_remove(&device->replicas.by_copy, dropped->copy, dropped);
    if (dropped->watched)
        watchlists_drop(dropped->watched);
    originals_remove(self, dropped->original);
    free(dropped);
}

void replicas_drop_if(const host_thread *self, remote *device,
                      bool (*test)(void *context, const replica *placed), void *context)
{
    const item_index *index = &device->replicas.by_copy;
    for (size_t i = 0; i < index->capacity;) {
        replica *placed = index_item_at(index, i);
        if (placed && test(context, placed))
            replicas_drop(self, device, placed);
        else
            i++;
    }
}

static bool is_collected(void *self, const replica *placed)
{
    return originals_is_collected(self, placed->original);
}

void replicas_purge(const host_thread *self, remote *device)
{
    JNIEnv *env = self->env;
    if (device->replicas.by_copy.count < device->replicas.purge_count + FIRST_PURGE_COUNT ||
        !(*env)->IsSameObject(env, device->replicas.garbage, NULL))
        return;
    replicas_drop_if(self, device, is_collected, (void *)self);
    device->replicas.purge_count = 2 * device->replicas.by_copy.count;
    jobject garbage = (*env)->NewByteArray(env, 0);
    (*env)->ExceptionClear(env);
    (*env)->DeleteWeakGlobalRef(env, device->replicas.garbage);
    device->replicas.garbage = (*env)->NewWeakGlobalRef(env, garbage);
    host_thread_drop(self, garbage);
}
