#include "objects/loans.h"

#include <string.h>

/* Only elements that changed are stored, since another thread or device may be writing the others. */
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

static situ_status store_primitives(const actor *self, const change *changed)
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
    const actor *self = unpacking->source.self;
    for (size_t i = 0; i < changed->length; i++) {
        if (!has_changed(changed, i))
            continue;
        vm_ref target;
        jobject element;
        memcpy(&target, changed->after + i * sizeof target, sizeof target);
        SITU_TRY(unpack(unpacking, target, UNPACK_VALUES, &element));
        (*self->env)->SetObjectArrayElement(self->env, changed->array, (jsize)i, element);
        actor_drop(self, element);
        SITU_TRY(actor_check(self));
    }
    return SITU_OK;
}

static situ_status return_loan(unpacker *unpacking, const parcel *cargo, const parcel_loan *loan)
{
    const actor *self = unpacking->source.self;
    java_kind kind = loan->class->component->kind;
    change changed = {.array = loan->array,
                      .length = (size_t)(*self->env)->GetArrayLength(self->env, loan->array),
                      .element_bytes = (size_t)1 << java_kind_shift(kind),
                      .before = cargo->bytes.items + loan->offset + VM_ELEMENTS_OFFSET};
    const uint8_t *copy;
    SITU_TRY(reader_view(&unpacking->source, parcel_resolve(cargo, parcel_inside(self, loan->offset)),
                         layout_array_bytes(loan->class, (uint32_t)changed.length), &copy));
    changed.after = copy + VM_ELEMENTS_OFFSET;
    if (memcmp(changed.before, changed.after, changed.length * changed.element_bytes) == 0)
        return SITU_OK;
    if (kind != JAVA_REFERENCE)
        return store_primitives(self, &changed);
    uint8_t *kept = reader_keep(&unpacking->source);
    situ_status status = store_references(unpacking, &changed);
    free(kept);
    return status;
}

situ_status loans_return(unpacker *unpacking, const parcel *cargo)
{
    const actor *self = unpacking->source.self;
    VECTOR_EACH (loan, &cargo->loans)
        SITU_TRY(unpack_as(unpacking, parcel_resolve(cargo, parcel_inside(self, loan->offset)), loan->array));
    VECTOR_EACH (loan, &cargo->loans)
        if (!loan->is_only_read)
            SITU_TRY(return_loan(unpacking, cargo, loan));
    return SITU_OK;
}
