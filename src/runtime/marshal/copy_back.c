/*
 * An array that a call does not keep needs no replica. It is lent: copied to the device for that call alone.
 * Yet Java's caller must see what the method wrote in it. The heap image still holds each lent array as it
 * was sent. So after the call, the device's copy is read and compared with that, and only the elements that
 * differ are stored in the host's array. The others are left alone, since another thread, or a call on
 * another device, may have written them meanwhile.
 *
 *     sent: 1 2 3     on the device now: 1 9 3     on the host now: 7 2 3     on the host afterwards: 7 9 3
 *
 * An array that the method is known only to read is not fetched at all.
 */
#include "runtime/marshal/copy_back.h"

#include <string.h>

typedef struct {
    jarray array;
    size_t length, element_bytes;
    const uint8_t *before, *after;
} change;

static bool has_changed(const change *array, size_t index)
{
    size_t offset = index * array->element_bytes;
    return memcmp(array->before + offset, array->after + offset, array->element_bytes) != 0;
}

static situ_status store_primitives(const host_thread *self, const change *changed)
{
    JNIEnv *env = self->env;
    uint8_t *elements = (*env)->GetPrimitiveArrayCritical(env, changed->array, NULL);
    if (!elements)
        return situ_fail_memory(self->error);
    for (size_t i = 0, size_bytes = changed->element_bytes; i < changed->length; i++)
        if (has_changed(changed, i))
            memcpy(elements + i * size_bytes, changed->after + i * size_bytes, size_bytes);
    (*env)->ReleasePrimitiveArrayCritical(env, changed->array, elements, 0);
    return SITU_OK;
}

static situ_status store_references(unpacker *unpacking, const change *changed)
{
    const host_thread *self = unpacking->source.self;
    for (size_t i = 0; i < changed->length; i++) {
        if (!has_changed(changed, i))
            continue;
        vm_ref target;
        jobject element;
        memcpy(&target, changed->after + i * sizeof target, sizeof target);
        SITU_TRY(unpack(unpacking, target, UNPACK_VALUES, &element));
        (*self->env)->SetObjectArrayElement(self->env, changed->array, (jsize)i, element);
        host_thread_drop(self, element);
        SITU_TRY(host_thread_check(self));
    }
    return SITU_OK;
}

static situ_status copy_back_array(unpacker *unpacking, const heap_image *image, const heap_image_array *lent)
{
    const host_thread *self = unpacking->source.self;
    java_kind kind = lent->shape->class->component->kind;
    change changed = {.array = lent->array,
                      .length = (size_t)(*self->env)->GetArrayLength(self->env, lent->array),
                      .element_bytes = (size_t)1 << java_kind_shift(kind),
                      .before = image->bytes.items + lent->offset + VM_ELEMENTS_OFFSET};
    const uint8_t *copy;
    SITU_TRY(heap_reader_bytes(&unpacking->source, heap_image_object_at(self, image, lent->offset),
                               layout_array_bytes(lent->shape->class, (uint32_t)changed.length), &copy));
    changed.after = copy + VM_ELEMENTS_OFFSET;
    if (memcmp(changed.before, changed.after, changed.length * changed.element_bytes) == 0)
        return SITU_OK;
    if (kind != JAVA_REFERENCE)
        return store_primitives(self, &changed);
    uint8_t *kept = heap_reader_keep(&unpacking->source);
    situ_status status = store_references(unpacking, &changed);
    free(kept);
    return status;
}

situ_status copy_back_arrays(unpacker *unpacking, const heap_image *image)
{
    const host_thread *self = unpacking->source.self;
    VECTOR_EACH (lent, &image->arrays)
        SITU_TRY(unpack_as(unpacking, heap_image_object_at(self, image, lent->offset), lent->array));
    VECTOR_EACH (lent, &image->arrays)
        if (!lent->is_only_read)
            SITU_TRY(copy_back_array(unpacking, image, lent));
    return SITU_OK;
}
