#include "runtime/marshal/replicas.h"

#include "runtime/marshal/originals.h"

enum { FIRST_PURGE_COUNT = 1 << 14 };

static replica *find(const remote *device, struct original *known, const void *image)
{
    replica wanted, *found;
    wanted.key.original = known;
    wanted.key.image = image;
    HASH_FIND(by_original, device->replicas.by_original, &wanted.key, sizeof wanted.key, found);
    return found;
}

replica *replicas_find(const host_thread *self, const remote *device, jobject object, const void *image)
{
    original *known = device->replicas.by_original ? originals_find(self, object) : NULL;
    replica *found = known ? find(device, known, NULL) : NULL;
    return found || !known || !image ? found : find(device, known, image);
}

replica *replicas_rival(const remote *device, const replica *pending)
{
    return find(device, pending->key.original, NULL);
}

replica *replicas_at(const remote *device, vm_ref copy)
{
    replica *found;
    HASH_FIND(by_copy, device->replicas.by_copy, &copy, sizeof copy, found);
    return found;
}

jobject replicas_original(const host_thread *self, remote *device, vm_ref copy)
{
    replica *found = replicas_at(device, copy);
    jobject object = found ? originals_object(self, found->key.original) : NULL;
    if (found && !object)
        replicas_drop(self, device, found);
    return object;
}

static bool enter(remote *device, replica *entered)
{
    HASH_ADD(by_original, device->replicas.by_original, key, sizeof entered->key, entered);
    if (entered->by_original.tbl && !entered->key.image)
        HASH_ADD(by_copy, device->replicas.by_copy, copy, sizeof entered->copy, entered);
    return entered->by_original.tbl && (entered->key.image || entered->by_copy.tbl);
}

static void leave(remote *device, replica *entered)
{
    if (entered->by_original.tbl)
        HASH_DELETE(by_original, device->replicas.by_original, entered);
    if (entered->by_copy.tbl)
        HASH_DELETE(by_copy, device->replicas.by_copy, entered);
    entered->by_original.tbl = entered->by_copy.tbl = NULL;
}

situ_status replicas_add(const host_thread *self, remote *device, jobject object, const void *image,
                         vm_ref copy, replica **out)
{
    original *known;
    SITU_TRY(originals_add(self, object, &known));
    replica *made = calloc(1, sizeof *made);
    if (!made) {
        originals_remove(self, known);
        return situ_fail_memory(self->error);
    }
    *made = (replica){.key = {known, image}, .copy = copy};
    device->replicas.count++;
    if (!enter(device, made)) {
        replicas_drop(self, device, made);
        return situ_fail_memory(self->error);
    }
    *out = made;
    return SITU_OK;
}

situ_status replicas_adopt(const host_thread *self, remote *device, replica *placed, layout *shape,
                           const uint8_t *bytes, size_t size_bytes)
{
    jobject object = originals_object(self, placed->key.original), snapshot;
    SITU_TRY(watchlists_add(self, device, shape, object, size_bytes, &placed->watched, &snapshot));
    host_thread_drop(self, object);
    host_thread_drop(self, snapshot);
    memcpy(placed->watched->shadow, bytes, size_bytes);
    placed->watched->copy = placed->copy;
    watchlists_adopt(device, placed->watched);
    return SITU_OK;
}

situ_status replicas_place(const host_thread *self, remote *device, replica *pending, vm_ref copy)
{
    leave(device, pending);
    pending->key.image = NULL;
    pending->copy = copy;
    if (pending->watched) {
        pending->watched->copy = copy;
        pending->watched->first_call = device->watched.call_count;
    }
    if (!enter(device, pending) || (pending->is_lasting && !vector_push(&device->replicas.lasting, copy)))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status replicas_make_lasting(const host_thread *self, remote *device, replica *kept)
{
    if (kept->is_lasting)
        return SITU_OK;
    SITU_TRY(originals_make_lasting(self, kept->key.original));
    if (!kept->key.image && !vector_push(&device->replicas.lasting, kept->copy))
        return situ_fail_memory(self->error);
    kept->is_lasting = true;
    return SITU_OK;
}

void replicas_drop(const host_thread *self, remote *device, replica *dropped)
{
    leave(device, dropped);
    if (dropped->watched)
        watchlists_drop(dropped->watched);
    originals_remove(self, dropped->key.original);
    device->replicas.count--;
    free(dropped);
}

void replicas_purge(const host_thread *self, remote *device)
{
    if (device->replicas.count < device->replicas.purge_count + FIRST_PURGE_COUNT)
        return;
    replica *placed, *next;
    HASH_ITER(by_copy, device->replicas.by_copy, placed, next)
    {
        if (originals_is_collected(self, placed->key.original))
            replicas_drop(self, device, placed);
    }
    device->replicas.purge_count = 2 * device->replicas.count;
}
