/*
 * Packing goes breadth first, so a graph may have cycles and any depth. When a reference is followed to an
 * object that has not been met, the object gets the next number and zeroed room in the image. `pack` then
 * fills the objects in the order of their numbers, which follows more references, until none is unfilled. An
 * object that is met again is found by its number, so what was shared stays shared.
 *
 * What a reference becomes depends on its target (layout.h):
 *
 *     a proxy of this device            the reference in its handle
 *     an enum, a Class, a PrintStream   the device's one lasting copy (constants.h)
 *     a value                           a copy in the image
 *     an array                          a copy; outside a deep copy, it is listed to be copied back
 *     another object                    a copy in a deep copy, and otherwise an error
 *     a proxy of another device         an error
 *     a thread, an open file, ...       an error
 *
 * A constant that the device lacks is packed and placed at once, by a second packer with an image of its own.
 * That packer puts all that it reaches into its own image, so the nesting goes no deeper.
 */
#include "runtime/marshal/pack.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/world.h"
#include "runtime/marshal/constants.h"
#include "runtime/marshal/numbering.h"
#include "runtime/marshal/proxies.h"

static situ_status follow(packer *packing, jobject object, bool is_deep, heap_image_ref *out);

/* Takes the local reference. */
static situ_status link_to(packer *packing, size_t offset, jobject target, bool is_deep)
{
    heap_image_ref copy;
    situ_status status = follow(packing, target, is_deep, &copy);
    host_thread_drop(packing->self, target);
    SITU_TRY(status);
    return heap_image_link(packing->self, packing->image, offset, copy);
}

static situ_status copy_primitives(const packer *packing, jarray array, const java_class *class,
                                   size_t offset)
{
    JNIEnv *env = packing->self->env;
    size_t size_bytes = (size_t)(*env)->GetArrayLength(env, array) << java_kind_shift(class->component->kind);
    void *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    if (!elements)
        return situ_fail_memory(packing->self->error);
    memcpy(packing->image->bytes.items + offset + VM_ELEMENTS_OFFSET, elements, size_bytes);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    return SITU_OK;
}

static situ_status fill_array(packer *packing, jarray array, packed_object copy)
{
    JNIEnv *env = packing->self->env;
    if (copy.shape->class->component->kind != JAVA_REFERENCE)
        return copy_primitives(packing, array, copy.shape->class, copy.offset);
    jsize length = (*env)->GetArrayLength(env, array);
    for (jsize i = 0; i < length; i++)
        SITU_TRY(link_to(packing, copy.offset + VM_ELEMENTS_OFFSET + (size_t)i * sizeof(vm_ref),
                         (*env)->GetObjectArrayElement(env, array, i), copy.is_deep));
    return SITU_OK;
}

/* A string's bytes are its own: they need no number, and never come back. */
static situ_status link_text(packer *packing, size_t offset, jbyteArray bytes)
{
    const host_thread *self = packing->self;
    java_class *class;
    size_t text_offset;
    SITU_TRY(java_array_of(java_primitive_class(self->session->world, JAVA_BYTE), &class, self->error));
    uint32_t length = (uint32_t)(*self->env)->GetArrayLength(self->env, bytes);
    SITU_TRY(heap_image_add(self, packing->image, class, length, &text_offset));
    SITU_TRY(copy_primitives(packing, bytes, class, text_offset));
    host_thread_drop(self, bytes);
    return heap_image_link(self, packing->image, offset, heap_image_inside(self, text_offset));
}

static situ_status link_frames(packer *packing, size_t offset, jthrowable exception)
{
    const host_thread *self = packing->self;
    const bridge *java = &self->session->java;
    jobject frames =
        (*self->env)->CallNonvirtualObjectMethod(self->env, exception, java->throwable, java->get_trace);
    SITU_TRY(host_thread_check(self));
    return link_to(packing, offset, frames, true);
}

static situ_status fill_slot(packer *packing, jobject object, packed_object copy, const layout_field *slot)
{
    JNIEnv *env = packing->self->env;
    size_t offset = copy.offset + slot->field->offset;
    java_kind kind = slot->field->kind;
    if (slot->role == FIELD_STACK_TRACE && !packing->omits_frames)
        return link_frames(packing, offset, object);
    bool is_suppressed = slot->role == FIELD_SUPPRESSED && !packing->omits_suppressed;
    if (slot->role != FIELD_PLAIN && !is_suppressed)
        return SITU_OK;
    if (kind != JAVA_REFERENCE) {
        uint64_t bits = bridge_get_field(env, object, slot->id, kind);
        memcpy(packing->image->bytes.items + offset, &bits, (size_t)1 << java_kind_shift(kind));
        return SITU_OK;
    }
    jobject target = (*env)->GetObjectField(env, object, slot->id);
    if (copy.shape->form == CROSS_STRING)
        return link_text(packing, offset, target);
    return link_to(packing, offset, target, copy.is_deep || copy.shape->owns_parts || is_suppressed);
}

static situ_status fill(packer *packing, jobject object, packed_object copy)
{
    packing->holder = copy.shape->class;
    if (copy.shape->form == CROSS_ARRAY)
        return fill_array(packing, object, copy);
    if (copy.shape->form == CROSS_PRINT_STREAM)
        return SITU_OK;
    SITU_TRY(layout_prepare_fields(packing->self, copy.shape));
    for (size_t i = 0; i < copy.shape->slot_count; i++)
        SITU_TRY(fill_slot(packing, object, copy, &copy.shape->slots[i]));
    return SITU_OK;
}

static situ_status note_copied_array(packer *packing, jarray array, packed_object copy)
{
    const host_thread *self = packing->self;
    heap_image *image = packing->image;
    heap_image_array copied = {.class = copy.shape->class, .offset = copy.offset};
    if (!vector_reserve(&image->arrays, image->arrays.count + 1))
        return situ_fail_memory(self->error);
    SITU_TRY(bridge_keep(self->env, array, &copied.array, self->error));
    image->arrays.items[image->arrays.count++] = copied;
    return SITU_OK;
}

static situ_status add(packer *packing, jobject object, packed_object *copy)
{
    const host_thread *self = packing->self;
    const layout *shape = copy->shape;
    uint32_t length =
        shape->form == CROSS_ARRAY ? (uint32_t)(*self->env)->GetArrayLength(self->env, object) : 0;
    SITU_TRY(heap_image_add(self, packing->image, shape->class, length, &copy->offset));
    packing->met_hash_table |= shape->is_hash_table;
    if (shape->hashes_by_identity && (packing->keeps_hashes || packing->mode == PACK_CONSTANTS))
        SITU_TRY(heap_image_add_hash(self, packing->image, copy->offset, object));
    if (shape->form == CROSS_ARRAY && !copy->is_deep)
        SITU_TRY(note_copied_array(packing, object, *copy));
    if (packing->mode == PACK_GRAPH || shape->form == CROSS_THROWABLE)
        SITU_TRY(constants_note_singletons(self, shape->class));
    return SITU_OK;
}

static situ_status add_once(packer *packing, jobject object, packed_object copy, heap_image_ref *out)
{
    const host_thread *self = packing->self;
    size_t number;
    SITU_TRY(numbering_add(self, &packing->numbering, object, &number));
    if (number == packing->objects.count) {
        SITU_TRY(add(packing, object, &copy));
        if (!vector_push(&packing->objects, copy))
            return situ_fail_memory(self->error);
    }
    *out = heap_image_inside(self, packing->objects.items[number].offset);
    return SITU_OK;
}

static situ_status add_leaf(packer *packing, jobject object, packed_object copy, heap_image_ref *out)
{
    SITU_TRY(add(packing, object, &copy));
    *out = heap_image_inside(packing->self, copy.offset);
    return fill(packing, object, copy);
}

static situ_status refuse(const packer *packing, const java_class *class, const char *reason)
{
    situ_error *error = packing->self->error;
    uint32_t device = packing->image->device->number;
    const java_class *holder = packing->holder;
    if (!holder)
        return situ_fail(error, SITU_INVALID, "a %s cannot cross to device %u: %s", class_name_of(class).text,
                         device, reason);
    return situ_fail(error, SITU_INVALID, "a %s, held by a %s, cannot cross to device %u: %s",
                     class_name_of(class).text, holder->is_hidden ? "lambda" : class_name_of(holder).text,
                     device, reason);
}

static situ_status follow_proxy(packer *packing, uint64_t handle, heap_image_ref *out)
{
    const host_thread *self = packing->self;
    if (handle_device(handle) != packing->image->device->number) {
        java_class *class;
        char reason[sizeof "it lives on another device, device 65535"];
        SITU_TRY(layout_class_numbered(self, handle_class(handle), &class));
        snprintf(reason, sizeof reason, "it lives on another device, device %u", handle_device(handle));
        return refuse(packing, class, reason);
    }
    out->value = (vm_ref)handle;
    return heap_image_pin(self, packing->image, out->value);
}

/* Whether the device's one copy of the object is to be used, in place of a new one. */
static situ_status is_constant(const packer *packing, jobject object, packed_object copy, bool *out)
{
    *out = copy.shape->form == CROSS_ENUM || copy.shape->form == CROSS_PRINT_STREAM;
    if (*out || !copy.is_deep || !packing->holder)
        return SITU_OK;
    return constants_is_singleton(packing->self, object, out);
}

static situ_status follow_local(packer *packing, jobject object, packed_object copy, heap_image_ref *out)
{
    const host_thread *self = packing->self;
    remote *device = packing->image->device;
    crossing_form form = copy.shape->form;
    if (form == CROSS_BOUND)
        return refuse(packing, copy.shape->class, "it is tied to the host");
    if (form == CROSS_OBJECT && !copy.is_deep)
        return refuse(packing, copy.shape->class,
                      "it is not a value and lives on the host; make it with Device.create or Device.copyOf");
    if (form == CROSS_MIRROR)
        return packing->mode == PACK_TRIAL ? SITU_OK : constants_mirror_of(self, device, object, &out->value);
    if (packing->mode == PACK_CONSTANTS) {
        SITU_TRY(constants_find(self, device, object, &out->value));
        return out->value ? SITU_OK : add_once(packing, object, copy, out);
    }
    if ((form == CROSS_STRING || form == CROSS_BOX) && !packing->holder) {
        SITU_TRY(add_leaf(packing, object, copy, out));
        packing->holder = NULL;
        return SITU_OK;
    }
    bool is_shared;
    SITU_TRY(is_constant(packing, object, copy, &is_shared));
    if (!is_shared)
        return add_once(packing, object, copy, out);
    return packing->mode == PACK_TRIAL ? SITU_OK : pack_constant(self, device, object, &out->value);
}

static situ_status follow(packer *packing, jobject object, bool is_deep, heap_image_ref *out)
{
    *out = (heap_image_ref){0};
    if (!object)
        return SITU_OK;
    uint64_t handle;
    SITU_TRY(proxies_handle(packing->self, object, &handle));
    if (handle)
        return follow_proxy(packing, handle, out);
    packed_object copy = {.is_deep = is_deep};
    SITU_TRY(layout_of_object(packing->self, object, &copy.shape));
    return follow_local(packing, object, copy, out);
}

situ_status pack(packer *packing, jobject object, heap_image_ref *out)
{
    packing->holder = NULL;
    SITU_TRY(follow(packing, object, packing->mode == PACK_GRAPH || packing->mode == PACK_CONSTANTS, out));
    for (; packing->filled_count < packing->objects.count; packing->filled_count++) {
        jobject next;
        SITU_TRY(numbering_get(packing->self, packing->numbering, packing->filled_count, &next));
        SITU_TRY(fill(packing, next, packing->objects.items[packing->filled_count]));
        host_thread_drop(packing->self, next);
    }
    return SITU_OK;
}

void packer_release(packer *packing)
{
    numbering_release(packing->self, &packing->numbering);
    vector_release(&packing->objects);
}

situ_status pack_and_place(const host_thread *self, remote *device, pack_mode mode, jobject object,
                           vm_ref *out)
{
    heap_image image = {.device = device};
    packer packing = {.self = self, .image = &image, .mode = mode};
    heap_image_ref copy;
    situ_status status = pack(&packing, object, &copy);
    /* An identity hash costs 8 bytes an object, so only a graph with a table that needs them pays. */
    if (status == SITU_OK && packing.met_hash_table) {
        packer_release(&packing);
        heap_image_clear(self, &image);
        packing = (packer){.self = self, .image = &image, .mode = mode, .keeps_hashes = true};
        status = pack(&packing, object, &copy);
    }
    packer_release(&packing);
    if (status == SITU_OK)
        status = heap_image_place(self, &image);
    if (status == SITU_OK)
        *out = heap_image_resolve(&image, copy);
    heap_image_release(self, &image);
    return status;
}

static situ_status place_constants(packer *packing, jobject object, vm_ref *out)
{
    const host_thread *self = packing->self;
    heap_image *image = packing->image;
    heap_image_ref copy;
    SITU_TRY(pack(packing, object, &copy));
    SITU_TRY(heap_image_place(self, image));
    for (size_t i = 0; i < packing->objects.count; i++) {
        jobject original;
        SITU_TRY(numbering_get(self, packing->numbering, i, &original));
        vm_ref placed = heap_image_object_at(self, image, packing->objects.items[i].offset);
        SITU_TRY(constants_add(self, image->device, original, placed));
        host_thread_drop(self, original);
    }
    *out = heap_image_resolve(image, copy);
    return SITU_OK;
}

situ_status pack_constant(const host_thread *self, remote *device, jobject object, vm_ref *out)
{
    heap_image image = {.device = device};
    packer packing = {.self = self, .image = &image, .mode = PACK_CONSTANTS};
    situ_status status = place_constants(&packing, object, out);
    packer_release(&packing);
    heap_image_release(self, &image);
    return status;
}
