/*
 * A method that keeps no reference to its argument may still reach the same array through a static field, and
 * so may a static initialiser that it starts. When that could happen, all of the call's lent arrays become
 * replicas. Usually nothing then reaches them, so they count as a table (watchlists.h), which ends when
 * something does.
 *
 * So the calls of a batch that only read an array get one copy of it. If the host has changed the array
 * between them they get several, and the older ones stay as they are.
 */
#include "runtime/marshal/lent_arrays.h"

#include <string.h>

#include "runtime/marshal/proxies.h"

static const static_table only_lent = {.may_be_written = true};

static situ_status element_is_as_sent(const host_thread *self, heap_image *image, jobject element,
                                      vm_ref sent, bool *out)
{
    const replica *known = element ? replicas_find(self, image->device, element, image) : NULL;
    *out = known ? known->copy == sent : !element && !sent;
    if (known || !element)
        return SITU_OK;
    uint64_t handle;
    const heap_image_array *row = NULL;
    SITU_TRY(proxies_handle(self, element, &handle));
    if (!handle && !image->base)
        SITU_TRY(lent_arrays_find(self, image, element, &row));
    *out = row ? heap_image_inside(self, row->offset).value == sent : handle && (vm_ref)handle == sent;
    return SITU_OK;
}

static situ_status is_as_sent(const host_thread *self, heap_image *image, const heap_image_array *lent,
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
        SITU_TRY(element_is_as_sent(self, image, element, target, out));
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

situ_status lent_arrays_index(const host_thread *self, heap_image *image)
{
    for (; image->indexed_count < image->arrays.count; image->indexed_count++) {
        jint hash = jvm_identity_hash(self->session->host, image->arrays.items[image->indexed_count].array);
        if (!table_put(&image->arrays_by_hash, &hash, sizeof hash,
                       (void *)(uintptr_t)(image->indexed_count + 1)))
            return situ_fail_memory(self->error);
    }
    return SITU_OK;
}

situ_status lent_arrays_find(const host_thread *self, heap_image *image, jobject array,
                             const heap_image_array **out)
{
    JNIEnv *env = self->env;
    *out = NULL;
    jint hash = image->indexed_count > 0 ? jvm_identity_hash(self->session->host, array) : 0;
    uintptr_t number = (uintptr_t)table_get(&image->arrays_by_hash, &hash, sizeof hash);
    const heap_image_array *lent = number ? &image->arrays.items[number - 1] : NULL;
    bool is_same = lent && lent->is_only_read && (*env)->IsSameObject(env, lent->array, array);
    if (is_same)
        SITU_TRY(is_as_sent(self, image, lent, (size_t)(*env)->GetArrayLength(env, array), &is_same));
    *out = is_same ? lent : NULL;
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
