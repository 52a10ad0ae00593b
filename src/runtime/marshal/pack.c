/*
 * Packing goes breadth first, so a graph may have cycles and any depth. When a reference is followed to an
 * object that has not been met, the object gets the next number and zeroed room in the image. `pack` then
 * fills the objects in the order of their numbers, which follows more references, until none is unfilled. An
 * object that is met again is found by its number, so what was shared stays shared.
 *
 * What a reference becomes is in pack_rules.c.
 */
#include "runtime/marshal/pack.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/pins.h"
#include "runtime/marshal/lent_arrays.h"
#include "runtime/marshal/numbering.h"
#include "runtime/marshal/originals.h"
#include "runtime/marshal/pack_rules.h"
#include "runtime/marshal/promotion.h"
#include "runtime/marshal/proxies.h"
#include "runtime/marshal/singletons.h"

enum { MOST_PROMOTIONS = 1 << 17 };

static situ_status follow(packer *packing, jobject object, pack_mode mode, heap_image_ref *out);

/* Takes the local reference. */
static situ_status link_to(packer *packing, size_t offset, jobject target, pack_mode mode)
{
    heap_image_ref copy;
    situ_status status = follow(packing, target, mode, &copy);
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

static bool lends_rows(packed_object copy)
{
    return copy.mode == PACK_LENT_ROWS && copy.shape->class->component->component;
}

static situ_status fill_array(packer *packing, jarray array, packed_object copy)
{
    JNIEnv *env = packing->self->env;
    if (copy.shape->class->component->kind != JAVA_REFERENCE)
        return copy_primitives(packing, array, copy.shape->class, copy.offset);
    jsize length = (*env)->GetArrayLength(env, array);
    pack_mode mode = pack_lends(copy.mode) && !lends_rows(copy) ? PACK_VALUES : copy.mode;
    for (jsize i = 0; i < length; i++)
        SITU_TRY(link_to(packing, copy.offset + VM_ELEMENTS_OFFSET + (size_t)i * sizeof(vm_ref),
                         (*env)->GetObjectArrayElement(env, array, i), mode));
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
    return link_to(packing, offset, frames, PACK_PARTS);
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
    pack_mode mode =
        copy.shape->form == CROSS_THROWABLE && copy.mode == PACK_VALUES ? PACK_SHARED : copy.mode;
    return link_to(packing, offset, target, copy.shape->owns_parts ? PACK_PARTS : mode);
}

static situ_status fill(packer *packing, jobject object, packed_object copy)
{
    packing->holder = copy.shape->class;
    if (copy.shape->form == CROSS_ARRAY)
        return fill_array(packing, object, copy);
    SITU_TRY(layout_prepare_fields(packing->self, copy.shape));
    for (size_t i = 0; i < copy.shape->slot_count; i++)
        SITU_TRY(fill_slot(packing, object, copy, &copy.shape->slots[i]));
    return SITU_OK;
}

static bool is_leaf(const layout *shape)
{
    return shape->form == CROSS_STRING || shape->form == CROSS_BOX;
}

/* Its replica is empty, and stands for it. */
static bool stays_on_host(const layout *shape)
{
    return shape->form == CROSS_MIRROR || shape->form == CROSS_STAND_IN || shape->form == CROSS_BOUND;
}

static situ_status add_room(packer *packing, jobject object, packed_object *copy, bool with_hash)
{
    const host_thread *self = packing->self;
    const layout *shape = copy->shape;
    java_class *mirrored = NULL;
    if (shape->form == CROSS_MIRROR)
        SITU_TRY(jvm_class_of(self->session->host, object, &mirrored, self->error));
    SITU_TRY(heap_image_add(self, packing->image, shape->class,
                            mirrored ? mirrored->number : pack_length_of(self, object, shape),
                            &copy->offset));
    if (with_hash)
        SITU_TRY(heap_image_add_hash(self, packing->image, copy->offset, object));
    bool needs_singletons =
        shape->is_fixed || pack_makes_plain_copies(copy->mode) || shape->form == CROSS_THROWABLE;
    return needs_singletons ? singletons_note(self, shape->class) : SITU_OK;
}

static situ_status note_lent_array(packer *packing, jarray array, packed_object copy)
{
    const host_thread *self = packing->self;
    heap_image *image = packing->image;
    heap_image_array lent = {.shape = copy.shape, .offset = copy.offset};
    if (!vector_reserve(&image->arrays, image->arrays.count + 1))
        return situ_fail_memory(self->error);
    SITU_TRY(bridge_keep(self->env, array, &lent.array, self->error));
    image->arrays.items[image->arrays.count++] = lent;
    return SITU_OK;
}

static situ_status add_plain_copy(packer *packing, jobject object, packed_object copy, heap_image_ref *out)
{
    const host_thread *self = packing->self;
    size_t number;
    SITU_TRY(numbering_add(self, &packing->numbering, object, &number));
    if (number == packing->objects.count) {
        packing->met_hash_table |= copy.shape->is_hash_table;
        SITU_TRY(add_room(packing, object, &copy, copy.shape->hashes_by_identity && packing->keeps_hashes));
        if (pack_lends(copy.mode))
            SITU_TRY(note_lent_array(packing, object, copy));
        if (!vector_push(&packing->objects, copy))
            return situ_fail_memory(self->error);
    }
    *out = heap_image_inside(self, packing->objects.items[number].offset);
    return SITU_OK;
}

/* A string or a box is filled at once, so a call that passes only such needs no numbering. */
static situ_status fill_from(packer *packing, jobject source, packed_object copy)
{
    if (stays_on_host(copy.shape))
        return SITU_OK;
    if (is_leaf(copy.shape)) {
        const java_class *holder = packing->holder;
        situ_status status = fill(packing, source, copy);
        packing->holder = holder;
        return status;
    }
    SITU_TRY(numbering_append(packing->self, &packing->numbering, source));
    return vector_push(&packing->objects, copy) ? SITU_OK : situ_fail_memory(packing->self->error);
}

/* The copy is filled from the snapshot, so that the two agree whatever other threads write. */
static situ_status watch_and_fill(packer *packing, jobject object, packed_object copy, replica *made)
{
    const host_thread *self = packing->self;
    size_t size_bytes = layout_object_bytes(copy.shape->class, pack_length_of(self, object, copy.shape));
    jobject snapshot;
    SITU_TRY(watchlists_add(self, packing->image->device, copy.shape, object,
                            made->original->replica_count > 1, size_bytes, &made->watched, &snapshot));
    made->watched->table = packing->table;
    situ_status status = fill_from(packing, copy.shape->form == CROSS_THROWABLE ? object : snapshot, copy);
    host_thread_drop(self, snapshot);
    return status;
}

static situ_status note_opaque(const host_thread *self, remote *device, const java_class *class)
{
    VECTOR_EACH (known, &device->replicas.opaque_classes)
        if (*known == class)
            return SITU_OK;
    return vector_push(&device->replicas.opaque_classes, class) ? SITU_OK : situ_fail_memory(self->error);
}

static situ_status add_replica(packer *packing, jobject object, packed_object copy, replica **out)
{
    const host_thread *self = packing->self;
    const layout *shape = copy.shape;
    /* Java promises nothing of a box's identity, and few are ever asked for their hash. */
    bool with_hash = shape->form != CROSS_BOX || copy.mode == PACK_SHARED;
    if (shape->form == CROSS_BOUND)
        SITU_TRY(note_opaque(self, packing->image->device, shape->class));
    SITU_TRY(add_room(packing, object, &copy, with_hash));
    SITU_TRY(heap_image_add_replica(self, packing->image, copy.offset, object, out));
    if (shape->form == CROSS_RESIDENT) {
        packing->image->device->replicas.resident_count++;
        SITU_TRY(originals_make_lasting(self, (*out)->original));
    }
    bool is_watched;
    SITU_TRY(pack_rules_needs_watch(packing, object, copy, &is_watched));
    if (is_watched)
        return watch_and_fill(packing, object, copy, *out);
    return fill_from(packing, object, copy);
}

/* An array that this packer or the running call has as a lent one is not to get a second copy. */
static situ_status find_lent(packer *packing, jobject array, replica **out)
{
    const host_thread *self = packing->self;
    jint number = -1;
    if (packing->image->arrays.count > 0)
        SITU_TRY(numbering_find(self, packing->numbering, array, &number));
    packing->met_lent_array |= number >= 0 && pack_lends(packing->objects.items[number].mode);
    const heap_image_array *earlier;
    SITU_TRY(lent_arrays_find(self, packing->image, array, &earlier));
    packing->met_lent_array |= earlier != NULL;
    remote *device = packing->image->device;
    SITU_TRY(lent_arrays_share(self, device));
    *out = replicas_find(self, device, array, NULL);
    return SITU_OK;
}

static situ_status use_replica(packer *packing, replica *used, pack_mode mode, heap_image_ref *out)
{
    if (used->watched && used->watched->table != packing->table)
        watchlists_expose(packing->image->device, used->watched);
    if (used->watched && mode == PACK_SHARED)
        used->watched->list->is_of_statics = true;
    *out = (heap_image_ref){used->copy, used->image != NULL};
    return out->is_inside ? SITU_OK : heap_image_pin(packing->self, packing->image, used->copy);
}

/* A copy that is used again is listed again, since a batch looks at each call's own arrays. */
static situ_status lend(packer *packing, jarray array, packed_object copy, heap_image_ref *out)
{
    const heap_image_array *earlier = NULL;
    JNIEnv *env = packing->self->env;
    if (packing->only_reads_lent)
        SITU_TRY(lent_arrays_find(packing->self, packing->image, array, &earlier));
    if (!earlier)
        return add_plain_copy(packing, array, copy, out);
    copy.offset = earlier->offset;
    *out = heap_image_inside(packing->self, copy.offset);
    SITU_TRY(note_lent_array(packing, array, copy));
    for (jsize i = 0; lends_rows(copy) && i < (*env)->GetArrayLength(env, array); i++) {
        jobject row = (*env)->GetObjectArrayElement(env, array, i);
        SITU_TRY(follow(packing, row, PACK_LENT_ROWS, &(heap_image_ref){0}));
        host_thread_drop(packing->self, row);
    }
    return SITU_OK;
}

static situ_status follow_to_replica(packer *packing, jobject object, packed_object copy, heap_image_ref *out)
{
    const host_thread *self = packing->self;
    remote *device = packing->image->device;
    replica *found = replicas_find(self, device, object, packing->image);
    if (!found && pack_lends(copy.mode))
        return lend(packing, object, copy, out);
    if (!found && copy.shape->form == CROSS_ARRAY)
        SITU_TRY(find_lent(packing, object, &found));
    if (!found) {
        SITU_TRY(pack_rules_check(packing, object, &copy));
        SITU_TRY(add_replica(packing, object, copy, &found));
    }
    if (stays_on_host(copy.shape) || copy.shape->form == CROSS_ENUM)
        SITU_TRY(replicas_make_lasting(self, device, found));
    return use_replica(packing, found, copy.mode, out);
}

static situ_status follow_local(packer *packing, jobject object, packed_object copy, heap_image_ref *out)
{
    if (packing->is_trial &&
        (copy.shape->form == CROSS_ENUM || copy.shape->owns_parts || is_leaf(copy.shape)))
        return SITU_OK;
    SITU_TRY(pack_rules_choose_mode(packing, object, &copy));
    if (!pack_makes_plain_copies(copy.mode) && !packing->is_trial)
        return follow_to_replica(packing, object, copy, out);
    SITU_TRY(pack_rules_check(packing, object, &copy));
    return stays_on_host(copy.shape) ? SITU_OK : add_plain_copy(packing, object, copy, out);
}

static situ_status follow_foreign(packer *packing, jobject proxy, uint64_t handle, pack_mode mode,
                                  heap_image_ref *out)
{
    const host_thread *self = packing->self;
    char reason[SITU_MESSAGE_BYTES / 2];
    java_class *class;
    SITU_TRY(layout_class_numbered(self, handle_class(handle), &class));
    packed_object copy = {.mode = PACK_SHARED};
    SITU_TRY(layout_of_class(self, class, &copy.shape));
    bool may_share = !pack_makes_plain_copies(mode) && !packing->is_trial;
    if (may_share && replicas_find(self, packing->image->device, proxy, packing->image))
        return follow_to_replica(packing, proxy, copy, out);
    if (may_share && mode != PACK_SHARED)
        SITU_TRY(pack_rules_is_static_state(packing, proxy, &may_share));
    may_share &=
        !stays_on_host(copy.shape) && (*self->env)->IsInstanceOf(self->env, proxy, jvm_class_handle(class));
    if (may_share && ++packing->promoted_count <= MOST_PROMOTIONS) {
        SITU_TRY(promotion_make_original(self, proxy, handle));
        return follow_to_replica(packing, proxy, copy, out);
    }
    snprintf(reason, sizeof reason, "it lives on another device, device %u%s; copy it with Device.copyOf",
             handle_device(handle), may_share ? ", with more objects than two devices can share" : "");
    return pack_rules_refuse(packing, class, reason);
}

static situ_status follow(packer *packing, jobject object, pack_mode mode, heap_image_ref *out)
{
    *out = (heap_image_ref){0};
    if (!object)
        return SITU_OK;
    uint64_t handle;
    SITU_TRY(proxies_handle(packing->self, object, &handle));
    if (handle && handle_device(handle) != packing->image->device->number)
        return follow_foreign(packing, object, handle, mode, out);
    if (handle) {
        out->value = (vm_ref)handle;
        return heap_image_pin(packing->self, packing->image, out->value);
    }
    packed_object copy = {.mode = mode};
    SITU_TRY(layout_of_object(packing->self, object, &copy.shape));
    return follow_local(packing, object, copy, out);
}

situ_status pack(packer *packing, jobject object, pack_mode mode, heap_image_ref *out)
{
    packing->holder = NULL;
    packing->root = object;
    SITU_TRY(follow(packing, object, mode, out));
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

static situ_status pack_alone(const packer *fresh, pack_mode mode, jobject object, heap_image_ref *out)
{
    packer packing = *fresh;
    situ_status status = pack(&packing, object, mode, out);
    /* An identity hash costs 8 bytes an object, so only a graph with a table that needs them pays. */
    if (status == SITU_OK && packing.met_hash_table) {
        packer_release(&packing);
        heap_image_clear(fresh->self, fresh->image);
        packing = *fresh;
        packing.keeps_hashes = true;
        status = pack(&packing, object, mode, out);
    }
    packer_release(&packing);
    return status;
}

static situ_status place_alone(const host_thread *self, remote *device, const static_table *field,
                               pack_mode mode, jobject object, vm_ref *out)
{
    heap_image image = {.device = device};
    heap_image_ref copy;
    SITU_TRY(pins_add_list(self, device, &image.pins));
    situ_status status =
        pack_alone(&(packer){.self = self, .image = &image, .table = field}, mode, object, &copy);
    if (status == SITU_OK)
        status = heap_image_place(self, &image);
    if (status == SITU_OK)
        *out = heap_image_resolve(&image, copy);
    pins_remove_list(device, &image.pins);
    heap_image_release(self, &image);
    return status;
}

situ_status pack_and_place(const host_thread *self, remote *device, pack_mode mode, jobject object,
                           vm_ref *out)
{
    return place_alone(self, device, NULL, mode, object, out);
}

/* The object of a proxy has no replica. */
static situ_status make_lasting(const host_thread *self, remote *device, vm_ref object)
{
    replica *placed = replicas_at(device, object);
    if (placed)
        return replicas_make_lasting(self, device, placed);
    return !object || vector_push(&device->replicas.lasting, object) ? SITU_OK
                                                                     : situ_fail_memory(self->error);
}

situ_status pack_lasting(const host_thread *self, remote *device, pack_mode mode, jobject object, vm_ref *out)
{
    SITU_TRY(pack_and_place(self, device, mode, object, out));
    return make_lasting(self, device, *out);
}

situ_status pack_table(const host_thread *self, remote *device, const static_table *field, jobject array,
                       vm_ref *out)
{
    SITU_TRY(place_alone(self, device, field, PACK_SHARED, array, out));
    return make_lasting(self, device, *out);
}
