/*
 * Java tells which members differ from their snapshots, and takes a new snapshot of each. An array of
 * primitives is compared with its shadow, and the pieces that differ are sent. For anything else the fields
 * or elements that differ become patches. A patch may name an object that the device lacks, so all such
 * objects are packed into one image, and the patches are written when that is placed. The new snapshots count
 * only then, so a push that fails is simply made again.
 */
#include "runtime/sharing/push.h"

#include <string.h>

#include "runtime/core/pins.h"
#include "runtime/marshal/numbering.h"
#include "runtime/marshal/pack.h"
#include "runtime/sharing/twins.h"

enum { PIECE_BYTES = 64, LARGE_PIECE_BYTES = 4096, LOCAL_REFERENCES = 16 };

typedef struct {
    watch *member;
    size_t offset;
    java_kind kind;
    uint64_t bits;
    heap_image_ref target;
} patch;

typedef struct {
    const host_thread *self;
    heap_image image;
    packer packing;
    VECTOR(patch) patches;
    VECTOR(watch *) changed;
    jobject snapshots; /* a Numbering, in the same order */
    /* Bytes of a shadow that wait for their neighbours before they are sent. */
    changed_range unsent;
} pusher;

static situ_status flush(pusher *pushing)
{
    changed_range range = pushing->unsent;
    pushing->unsent.member = NULL;
    return range.member ? twins_write(pushing->self, pushing->image.device, range) : SITU_OK;
}

static situ_status send(pusher *pushing, watch *member, size_t start, size_t end)
{
    changed_range *unsent = &pushing->unsent;
    start -= start % VM_OBJECT_ALIGNMENT;
    end = round_to_words(end);
    if (unsent->member != member || start > unsent->end + PIECE_BYTES || start < unsent->start) {
        SITU_TRY(flush(pushing));
        *unsent = (changed_range){member, start, end};
    }
    if (end > unsent->end)
        unsent->end = end;
    return SITU_OK;
}

/* The start of the first piece from there on that differs, or the size. */
static size_t next_difference(const uint8_t *elements, const uint8_t *shadow, size_t from, size_t size_bytes)
{
    while (from + LARGE_PIECE_BYTES <= size_bytes &&
           memcmp(elements + from, shadow + from, LARGE_PIECE_BYTES) == 0)
        from += LARGE_PIECE_BYTES;
    while (from + PIECE_BYTES <= size_bytes && memcmp(elements + from, shadow + from, PIECE_BYTES) == 0)
        from += PIECE_BYTES;
    bool is_last = from + PIECE_BYTES > size_bytes;
    return is_last && memcmp(elements + from, shadow + from, size_bytes - from) == 0 ? size_bytes : from;
}

/* Copies the next run of pieces that differ to the shadow. It calls nothing, since the collector waits. */
static situ_status take_run(const host_thread *self, watch *member, jarray array, size_t size_bytes,
                            size_t *start, size_t *end)
{
    JNIEnv *env = self->env;
    uint8_t *shadow = member->shadow + VM_ELEMENTS_OFFSET;
    uint8_t *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    if (!elements)
        return situ_fail_memory(self->error);
    *start = *end = next_difference(elements, shadow, *end, size_bytes);
    while (*end < size_bytes) {
        size_t piece = size_bytes - *end < PIECE_BYTES ? size_bytes - *end : PIECE_BYTES;
        if (memcmp(elements + *end, shadow + *end, piece) == 0)
            break;
        memcpy(shadow + *end, elements + *end, piece);
        *end += piece;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    return SITU_OK;
}

static situ_status push_primitives(pusher *pushing, watch *member, jarray array)
{
    const host_thread *self = pushing->self;
    size_t size_bytes = (size_t)(*self->env)->GetArrayLength(self->env, array)
                        << java_kind_shift(member->list->shape->class->component->kind);
    for (size_t start, end = 0; end < size_bytes;) {
        SITU_TRY(take_run(self, member, array, size_bytes, &start, &end));
        if (start < end)
            SITU_TRY(send(pushing, member, VM_ELEMENTS_OFFSET + start, VM_ELEMENTS_OFFSET + end));
    }
    SITU_TRY(flush(pushing));
    return watch_install(self, member, array);
}

/* Takes the local reference. */
static situ_status patch_reference(pusher *pushing, watch *member, size_t offset, jobject target)
{
    patch made = {.member = member, .offset = offset, .kind = JAVA_REFERENCE};
    SITU_TRY(pack(&pushing->packing, target, PACK_SHARED, &made.target));
    host_thread_drop(pushing->self, target);
    return vector_push(&pushing->patches, made) ? SITU_OK : situ_fail_memory(pushing->self->error);
}

static situ_status patch_elements(pusher *pushing, watch *member, jobjectArray before, jobjectArray now)
{
    const host_thread *self = pushing->self;
    const bridge *java = &self->session->java;
    JNIEnv *env = self->env;
    for (jint i = 0;; i++) {
        i = (*env)->CallStaticIntMethod(env, java->watchlist, java->watchlist_difference, before, now, i);
        SITU_TRY(host_thread_check(self));
        if (i < 0)
            return SITU_OK;
        SITU_TRY(patch_reference(pushing, member, VM_ELEMENTS_OFFSET + (size_t)i * sizeof(vm_ref),
                                 (*env)->GetObjectArrayElement(env, now, i)));
    }
}

static situ_status patch_field(pusher *pushing, watch *member, const layout_field *slot, jobject before,
                               jobject now)
{
    const host_thread *self = pushing->self;
    JNIEnv *env = self->env;
    const java_field *field = slot->field;
    if (field->kind != JAVA_REFERENCE) {
        patch made = {.member = member,
                      .offset = field->offset,
                      .kind = field->kind,
                      .bits = bridge_get_field(env, now, slot->id, field->kind)};
        bool is_same = made.bits == bridge_get_field(env, before, slot->id, field->kind);
        return is_same || vector_push(&pushing->patches, made) ? SITU_OK : situ_fail_memory(self->error);
    }
    jobject old = (*env)->GetObjectField(env, before, slot->id),
            target = (*env)->GetObjectField(env, now, slot->id);
    bool is_same = (*env)->IsSameObject(env, old, target);
    host_thread_drop(self, old);
    if (!is_same)
        return patch_reference(pushing, member, field->offset, target);
    host_thread_drop(self, target);
    return SITU_OK;
}

static situ_status push_member(pusher *pushing, watch *member)
{
    const host_thread *self = pushing->self;
    const layout *shape = member->list->shape;
    jobject before, now;
    SITU_TRY(watch_copy(self, member, &now));
    if (watch_is_of_primitives(member))
        return push_primitives(pushing, member, now);
    SITU_TRY(watch_snapshot(self, member, &before));
    SITU_TRY(heap_image_pin(self, &pushing->image, member->copy));
    SITU_TRY(numbering_append(self, &pushing->snapshots, now));
    if (!vector_push(&pushing->changed, member))
        return situ_fail_memory(self->error);
    if (shape->form == CROSS_ARRAY)
        return patch_elements(pushing, member, before, now);
    for (size_t i = 0; i < shape->slot_count; i++)
        if (layout_field_is_state(&shape->slots[i]))
            SITU_TRY(patch_field(pushing, member, &shape->slots[i], before, now));
    return SITU_OK;
}

static situ_status apply(pusher *pushing)
{
    const host_thread *self = pushing->self;
    SITU_TRY(heap_image_place(self, &pushing->image));
    VECTOR_EACH (next, &pushing->patches) {
        size_t size_bytes = (size_t)1 << java_kind_shift(next->kind);
        uint64_t bits =
            next->kind == JAVA_REFERENCE ? heap_image_resolve(&pushing->image, next->target) : next->bits;
        memcpy(next->member->shadow + next->offset, &bits, size_bytes);
        SITU_TRY(send(pushing, next->member, next->offset, next->offset + size_bytes));
    }
    SITU_TRY(flush(pushing));
    for (size_t i = 0; i < pushing->changed.count; i++) {
        jobject snapshot;
        SITU_TRY(numbering_get(self, pushing->snapshots, i, &snapshot));
        SITU_TRY(watch_install(self, pushing->changed.items[i], snapshot));
        host_thread_drop(self, snapshot);
    }
    return SITU_OK;
}

static situ_status push_members(pusher *pushing, watchlist *list)
{
    const host_thread *self = pushing->self;
    JNIEnv *env = self->env;
    size_t count = list->members.count;
    for (jint i = 0; (size_t)i < count; i++) {
        i = (*env)->CallIntMethod(env, list->java, self->session->java.watchlist_changed, i);
        SITU_TRY(host_thread_check(self));
        if (i < 0 || (size_t)i >= count)
            break;
        if (!list->members.items[i]->copy)
            continue;
        if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK)
            return situ_fail_memory(self->error);
        situ_status status = push_member(pushing, list->members.items[i]);
        (*env)->PopLocalFrame(env, NULL);
        SITU_TRY(status);
    }
    return apply(pushing);
}

situ_status push_list(const host_thread *self, remote *device, watchlist *list)
{
    pusher pushing = {.self = self, .image = {.device = device}};
    pushing.packing = (packer){.self = self, .image = &pushing.image};
    SITU_TRY(pins_add_list(self, device, &pushing.image.pins));
    situ_status status = push_members(&pushing, list);
    pins_remove_list(device, &pushing.image.pins);
    packer_release(&pushing.packing);
    heap_image_release(self, &pushing.image);
    numbering_release(self, &pushing.snapshots);
    vector_release(&pushing.patches);
    vector_release(&pushing.changed);
    if (status != SITU_OK)
        situ_error_prefix(self->error, "sending a shared %s", class_name_of(list->shape->class).text);
    return status;
}

situ_status push_all(const host_thread *self, remote *device)
{
    for (size_t i = 0; i < device->watched.lists.count; i++)
        SITU_TRY(push_list(self, device, device->watched.lists.items[i]));
    return SITU_OK;
}
