/*
 * A method that keeps no reference to its argument may still reach the same array through a static field, and
 * so may a static initialiser that it starts. When that could happen, all of the call's lent arrays become
 * replicas. Usually nothing then reaches them, so they count as a table (watchlists.h), which ends when
 * something does.
 *
 * In a batch, the host may have changed an array since it was lent. That copy stays as it is.
 */
#include "runtime/marshal/lent_arrays.h"

#include <string.h>

#include "runtime/marshal/proxies.h"

static const static_table only_lent = {.may_be_written = true};

static situ_status element_is_as_sent(const host_thread *self, const remote *device, jobject element,
                                      vm_ref sent, bool *out)
{
    uint64_t handle = 0;
    const replica *placed = element ? replicas_find(self, device, element, NULL) : NULL;
    if (element && !placed)
        SITU_TRY(proxies_handle(self, element, &handle));
    *out = placed ? placed->copy == sent : (vm_ref)handle == sent && (handle || !element);
    return SITU_OK;
}

static situ_status is_as_sent(const host_thread *self, const heap_image *image, const heap_image_array *lent,
                              size_t length, bool *out)
{
    JNIEnv *env = self->env;
    const uint8_t *sent = image->bytes.items + lent->offset + VM_ELEMENTS_OFFSET;
    java_kind kind = lent->shape->class->component->kind;
    *out = true;
    for (size_t i = 0; kind == JAVA_REFERENCE && *out && i < length; i++) {
        vm_ref target;
        memcpy(&target, sent + i * sizeof target, sizeof target);
        jobject element = (*env)->GetObjectArrayElement(env, lent->array, (jsize)i);
        SITU_TRY(element_is_as_sent(self, image->device, element, target, out));
        host_thread_drop(self, element);
    }
    if (kind == JAVA_REFERENCE)
        return SITU_OK;
    void *elements = (*env)->GetPrimitiveArrayCritical(env, lent->array, NULL);
    if (!elements)
        return situ_fail_memory(self->error);
    *out = memcmp(elements, sent, length << java_kind_shift(kind)) == 0;
    (*env)->ReleasePrimitiveArrayCritical(env, lent->array, elements, JNI_ABORT);
    return SITU_OK;
}

static situ_status share(const host_thread *self, heap_image *image, heap_image_array *lent)
{
    remote *device = image->device;
    uint32_t length = (uint32_t)(*self->env)->GetArrayLength(self->env, lent->array);
    bool may_share = !replicas_find(self, device, lent->array, NULL);
    if (may_share)
        SITU_TRY(is_as_sent(self, image, lent, length, &may_share));
    if (!may_share)
        return SITU_OK;
    replica *made;
    SITU_TRY(replicas_add(self, device, lent->array, NULL, heap_image_object_at(self, image, lent->offset),
                          &made));
    situ_status status = replicas_adopt(self, device, made, lent->shape, image->bytes.items + lent->offset,
                                        layout_array_bytes(lent->shape->class, length));
    if (status != SITU_OK) {
        replicas_drop(self, device, made);
        return status;
    }
    made->watched->table = &only_lent;
    lent->is_only_read = lent->is_shared = true;
    return SITU_OK;
}

/* Rows come after the arrays that hold them, and must have their replicas first. */
situ_status lent_arrays_share(const host_thread *self, remote *device)
{
    heap_image *image = device->watched.arguments;
    if (!image || !image->base || image->has_shared_lent)
        return SITU_OK;
    image->has_shared_lent = true;
    for (size_t i = image->arrays.count; i-- > 0;)
        SITU_TRY(share(self, image, &image->arrays.items[i]));
    return SITU_OK;
}

static replica *replica_of(const host_thread *self, const heap_image *image, const heap_image_array *lent)
{
    return lent->is_shared ? replicas_at(image->device, heap_image_object_at(self, image, lent->offset))
                           : NULL;
}

void lent_arrays_unshare(const host_thread *self, remote *device)
{
    const heap_image *image = device->watched.arguments;
    if (!image || !image->has_shared_lent)
        return;
    bool is_reached = false;
    VECTOR_EACH (lent, &image->arrays) {
        const replica *made = replica_of(self, image, lent);
        is_reached |= made && made->watched->table != &only_lent;
    }
    VECTOR_EACH (lent, &image->arrays) {
        replica *made = is_reached ? NULL : replica_of(self, image, lent);
        if (made)
            replicas_drop(self, device, made);
    }
}
