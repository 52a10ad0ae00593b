/*
 * A worker sends the granules that differ from the image. Within those, each field and element is compared
 * with the image again, since other threads and workers may have written its neighbours on the host.
 */
#include "runtime/loops/changes.h"

#include <limits.h>
#include <string.h>

#include "base/copy.h"
#include "runtime/core/exchange.h"

enum { GRANULE = VM_OBJECT_ALIGNMENT };

static situ_status fail_garbled(const host_thread *self, const remote *worker)
{
    return situ_fail(self->error, SITU_DEVICE_FAULT, "worker %u gave a garbled outcome", worker->number);
}

static situ_status split_by_objects(const host_thread *self, const loop_image *image, const remote *worker,
                                    const vm_loop_change *change, loop_changes *out)
{
    uint64_t start = (uint64_t)change->first * GRANULE, end = start + (uint64_t)change->count * GRANULE;
    for (uint64_t at = start; at < end;) {
        const image_object *object = image_object_at(image, at);
        if (!object)
            return fail_garbled(self, worker);
        uint32_t last = end - object->offset < object->size_bytes ? end - object->offset : object->size_bytes;
        object_change part = {object, at - object->offset, last,
                              (const uint8_t *)(change + 1) + (at - start)};
        if (!vector_push(&out->objects, part))
            return situ_fail_memory(self->error);
        at = (uint64_t)object->offset + last;
    }
    return SITU_OK;
}

situ_status changes_allocate(const host_thread *self, const remote *worker, loop_changes *out)
{
    uint64_t size_bytes = exchange_wide(worker->control.reply.words);
    if (size_bytes < sizeof *out->outcome || size_bytes > self->session->facts.memory_bytes)
        return fail_garbled(self, worker);
    return (out->outcome = malloc(size_bytes)) ? SITU_OK : situ_fail_memory(self->error);
}

situ_status changes_parse(const host_thread *self, const loop_image *image, const remote *worker,
                          loop_changes *out)
{
    uint64_t size_bytes = exchange_wide(worker->control.reply.words);
    uint64_t rest_bytes = size_bytes - sizeof *out->outcome, change_bytes = out->outcome->change_bytes;
    if (change_bytes > rest_bytes || out->outcome->survivor_bytes != rest_bytes - change_bytes)
        return fail_garbled(self, worker);
    const vm_loop_change *change = (const vm_loop_change *)(out->outcome + 1);
    for (uint64_t left = change_bytes / GRANULE; left;
         left -= 1 + change->count, change += 1 + change->count) {
        if (change->count >= left)
            return fail_garbled(self, worker);
        SITU_TRY(split_by_objects(self, image, worker, change, out));
    }
    return SITU_OK;
}

void changes_release(loop_changes *changes)
{
    free(changes->outcome);
    vector_release(&changes->objects);
    changes->outcome = NULL;
}

int64_t changes_long(const loop_changes *changes, const loop_image *image, const image_object *array,
                     size_t index)
{
    int64_t value;
    size_t offset = VM_ELEMENTS_OFFSET + index * sizeof value;
    memcpy(&value, image->bytes.items + array->offset + offset, sizeof value);
    VECTOR_EACH (change, &changes->objects)
        if (change->object == array && offset >= change->first && offset < change->end)
            memcpy(&value, change->bytes + (offset - change->first), sizeof value);
    return value;
}

void changes_note_in_image(const loop_changes *changes, loop_image *image)
{
    VECTOR_EACH (change, &changes->objects)
        memcpy(image->bytes.items + change->object->offset + change->first, change->bytes,
               change->end - change->first);
}

static jobject find_original(const unpacker *unpacking, vm_ref object)
{
    const image_object *found = image_object_of(unpacking->finder_context, object);
    JNIEnv *env = unpacking->source.self->env;
    return found && found->host ? (*env)->NewLocalRef(env, found->host) : NULL;
}

static jobject find_unchanged(const unpacker *unpacking, vm_ref object)
{
    const image_object *found = image_object_of(unpacking->finder_context, object);
    bool may_differ =
        found && found->role == IMAGE_COPY && found->shape->form != CROSS_ENUM && found->shape->can_change;
    return may_differ ? NULL : find_original(unpacking, object);
}

unpacker changes_unpacker(const host_thread *self, const loop_image *image, remote *worker)
{
    enum { BLOCK_BYTES = 64 };
    unpacker made = unpacker_make(self, worker, BLOCK_BYTES);
    made.source.exact_reads = UINT_MAX; /* Arguments are new, and so lie side by side. */
    made.find_original = find_unchanged;
    made.finder_context = image;
    return made;
}

/* One change, while it is applied. */
typedef struct {
    unpacker *unpacking;
    const object_change *change;
    const uint8_t *before; /* the whole object */
    jobject host;
} application;

/* False if the change does not touch that variable. */
static bool new_bits(const application *self, size_t offset, java_kind kind, uint64_t *bits)
{
    size_t size_bytes = (size_t)1 << java_kind_shift(kind);
    if (offset < self->change->first || offset >= self->change->end)
        return false;
    const uint8_t *now = self->change->bytes + (offset - self->change->first);
    *bits = 0;
    memcpy(bits, now, size_bytes);
    return memcmp(now, self->before + offset, size_bytes) != 0;
}

static situ_status apply_primitives(const application *self, java_kind kind)
{
    const host_thread *user = self->unpacking->source.self;
    const object_change *change = self->change;
    size_t size_bytes = (size_t)1 << java_kind_shift(kind);
    size_t end = VM_ELEMENTS_OFFSET + change->object->length * size_bytes;
    uint8_t *elements = (*user->env)->GetPrimitiveArrayCritical(user->env, self->host, NULL);
    if (!elements)
        return situ_fail_memory(user->error);
    size_t first = change->first < VM_ELEMENTS_OFFSET ? VM_ELEMENTS_OFFSET : change->first;
    end = change->end < end ? change->end : end;
    if (first < end)
        copy_changes(size_bytes, elements + (first - VM_ELEMENTS_OFFSET),
                     change->bytes + (first - change->first), self->before + first, end - first);
    (*user->env)->ReleasePrimitiveArrayCritical(user->env, self->host, elements, 0);
    return SITU_OK;
}

static situ_status apply_references(const application *self)
{
    const host_thread *user = self->unpacking->source.self;
    const object_change *change = self->change;
    size_t first =
        change->first < VM_ELEMENTS_OFFSET ? 0 : (change->first - VM_ELEMENTS_OFFSET) / sizeof(vm_ref);
    for (size_t i = first;
         i < change->object->length && VM_ELEMENTS_OFFSET + i * sizeof(vm_ref) < change->end; i++) {
        uint64_t bits;
        jobject value;
        if (!new_bits(self, VM_ELEMENTS_OFFSET + i * sizeof(vm_ref), JAVA_REFERENCE, &bits))
            continue;
        SITU_TRY(unpack(self->unpacking, (vm_ref)bits, UNPACK_GRAPH, &value));
        (*user->env)->SetObjectArrayElement(user->env, self->host, (jsize)i, value);
        host_thread_drop(user, value);
        SITU_TRY(host_thread_check(user));
    }
    return SITU_OK;
}

static situ_status apply_field(const application *self, const java_field *field, jfieldID id)
{
    const host_thread *user = self->unpacking->source.self;
    bool is_static = field->access & JAVA_STATIC;
    uint64_t bits;
    if (!new_bits(self, is_static ? VM_ELEMENTS_OFFSET : field->offset, field->kind, &bits))
        return SITU_OK;
    jvalue value = {.j = (jlong)bridge_bits(field->kind, bits)};
    if (field->kind == JAVA_REFERENCE)
        SITU_TRY(unpack(self->unpacking, (vm_ref)bits, UNPACK_GRAPH, &value.l));
    if (is_static)
        jvm_set_static(user->env, field, id, value);
    else if (field->kind == JAVA_REFERENCE)
        (*user->env)->SetObjectField(user->env, self->host, id, value.l);
    else
        bridge_set_field(user->env, self->host, id, field->kind, (uint64_t)value.j);
    if (field->kind == JAVA_REFERENCE)
        host_thread_drop(user, value.l);
    return SITU_OK;
}

static situ_status apply_one(const application *self)
{
    const host_thread *user = self->unpacking->source.self;
    const image_object *object = self->change->object;
    const java_class *component = object->shape->class->component;
    if (object->role == IMAGE_CELL) {
        jfieldID id;
        SITU_TRY(jvm_field_id(user->env, object->field, &id, user->error));
        return apply_field(self, object->field, id);
    }
    if (component)
        return component->kind == JAVA_REFERENCE ? apply_references(self)
                                                 : apply_primitives(self, component->kind);
    for (size_t i = 0; object->role == IMAGE_COPY && i < object->shape->slot_count; i++) {
        const layout_field *slot = &object->shape->slots[i];
        if (slot->role != FIELD_BACKTRACE && slot->role != FIELD_DEPTH)
            SITU_TRY(apply_field(self, slot->field, slot->id));
    }
    return SITU_OK;
}

situ_status changes_apply(const host_thread *self, const loop_image *image, remote *worker,
                          uint64_t survivors, const loop_changes *changes)
{
    const vm_loop_outcome *outcome = changes->outcome;
    unpacker unpacking = changes_unpacker(self, image, worker);
    unpacking.find_original = find_original;
    unpacking.source.prefetched = (prefetched_bytes){survivors, outcome->survivor_bytes,
                                                     (const uint8_t *)(outcome + 1) + outcome->change_bytes};
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && i < changes->objects.count; i++) {
        const object_change *change = &changes->objects.items[i];
        jobject host = (*self->env)->NewLocalRef(self->env, change->object->host);
        status =
            apply_one(&(application){&unpacking, change, image->bytes.items + change->object->offset, host});
        host_thread_drop(self, host);
    }
    unpacker_release(&unpacking);
    return status;
}
