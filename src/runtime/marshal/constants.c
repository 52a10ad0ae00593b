/*
 * Code compares constants by identity, as in `colour == Colour.RED`. So each must have only one copy on a
 * device, and that copy must come back to the host as the original. Each device has a table that goes both
 * ways:
 *
 *     original --(a Numbering, by identity)--> number --(`copies`)--> copy --(`numbers`)--> number
 *
 * Entries are never removed, and every copy is a root for the device's collector. This file keeps the table;
 * pack.c makes the copies, except those of Class objects, which hold only the number of their class and its
 * identity hash.
 *
 * The set of singletons is the session's, not a device's. It grows a class at a time, as instances are packed
 * in deep copies and as devices read static final fields.
 */
#include "runtime/marshal/constants.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/world.h"
#include "runtime/marshal/heap_image.h"
#include "runtime/marshal/layout.h"
#include "runtime/marshal/numbering.h"

situ_status constants_find(const host_thread *self, const remote *device, jobject object, vm_ref *out)
{
    jint number;
    SITU_TRY(numbering_find(self, device->constants.originals, object, &number));
    *out = number < 0 ? 0 : device->constants.copies.items[number];
    return SITU_OK;
}

situ_status constants_original(const host_thread *self, const remote *device, vm_ref object, jobject *out)
{
    const size_t *number = table_get(&device->constants.numbers, &object, sizeof object);
    *out = NULL;
    return number ? numbering_get(self, device->constants.originals, *number, out) : SITU_OK;
}

situ_status constants_add(const host_thread *self, remote *device, jobject original, vm_ref copy)
{
    size_t *number = ARENA_NEW(&self->session->memory, size_t, 1);
    if (!number || !vector_reserve(&device->constants.copies, device->constants.copies.count + 1))
        return situ_fail_memory(self->error);
    SITU_TRY(numbering_add(self, &device->constants.originals, original, number));
    device->constants.copies.items[device->constants.copies.count++] = copy;
    return table_put(&device->constants.numbers, &copy, sizeof copy, number) ? SITU_OK
                                                                             : situ_fail_memory(self->error);
}

situ_status constants_list(const host_thread *self, const remote *device, reference_list *objects)
{
    return reference_list_append(self, objects, &device->constants.copies);
}

static situ_status place_mirror(const host_thread *self, heap_image *image, jclass handle)
{
    java_class *mirrored;
    layout *shape;
    size_t offset;
    SITU_TRY(jvm_class_of(self->session->host, handle, &mirrored, self->error));
    SITU_TRY(layout_of_object(self, handle, &shape));
    SITU_TRY(heap_image_add(self, image, shape->class, mirrored->number, &offset));
    SITU_TRY(heap_image_add_hash(self, image, offset, handle));
    SITU_TRY(heap_image_place(self, image));
    return constants_add(self, image->device, handle, image->base);
}

situ_status constants_mirror_of(const host_thread *self, remote *device, jclass mirrored, vm_ref *out)
{
    SITU_TRY(constants_find(self, device, mirrored, out));
    if (*out)
        return SITU_OK;
    heap_image image = {.device = device};
    situ_status status = place_mirror(self, &image, mirrored);
    *out = image.base;
    heap_image_release(self, &image);
    return status;
}

/* An application's arrays and collections are its data, which a deep copy should take as they are now. */
static bool holds_singleton(const java_field *field)
{
    if (field->kind != JAVA_REFERENCE || (~field->access & (JAVA_STATIC | JAVA_FINAL)))
        return false;
    if (field->owner->is_platform || strcmp(field->descriptor, "Ljava/lang/Object;") == 0)
        return true;
    return field->descriptor[0] != '[' && !text_starts_with(field->descriptor, "Ljava/");
}

static situ_status note_field(const host_thread *self, const java_field *field)
{
    jvalue value;
    size_t number;
    SITU_TRY(jvm_read_static(self->env, field, &value, self->error));
    if (value.l)
        SITU_TRY(numbering_add(self, &self->session->singletons, value.l, &number));
    host_thread_drop(self, value.l);
    return SITU_OK;
}

/* A List.of(x) marks its missing second element with a static field of the class around it. */
static situ_status note_enclosing(const host_thread *self, const java_class *class)
{
    if (!text_starts_with(class->name, "java/util/ImmutableCollections$"))
        return SITU_OK;
    java_class *enclosing;
    SITU_TRY(java_load_class(self->session->world, class, "java/util/ImmutableCollections", &enclosing,
                             self->error));
    return constants_note_singletons(self, enclosing);
}

situ_status constants_note_singletons(const host_thread *self, java_class *class)
{
    for (; class; class = class->super) {
        layout *shape;
        SITU_TRY(layout_of_class(self, class, &shape));
        if (shape->has_singletons_noted)
            break;
        for (size_t i = 0; i < class->field_count; i++)
            if (holds_singleton(&class->fields[i]))
                SITU_TRY(note_field(self, &class->fields[i]));
        shape->has_singletons_noted = true;
        SITU_TRY(note_enclosing(self, class));
    }
    return SITU_OK;
}

situ_status constants_is_singleton(const host_thread *self, jobject object, bool *out)
{
    jint number;
    SITU_TRY(numbering_find(self, self->session->singletons, object, &number));
    *out = number >= 0;
    return SITU_OK;
}
