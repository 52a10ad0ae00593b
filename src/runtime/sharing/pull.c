/*
 * The device's bytes are compared with the shadows: those that its twins name, and all of each member that
 * has no twin. Only the fields and elements that differ are stored in an original and its snapshot, so what
 * the host has written beside them stays.
 *
 * Primitives in arrays are stored as they are found. The other stores are collected, and made only when all
 * the objects that they name have come. So a linked structure changes in one step, or after a failure not at
 * all.
 */
#include "runtime/sharing/pull.h"

#include <stdio.h>
#include <string.h>

#include "runtime/marshal/numbering.h"
#include "runtime/marshal/unpack.h"
#include "runtime/sharing/conflict.h"
#include "runtime/sharing/twins.h"

/* Members that lie so near each other are read in one transfer. */
enum { NEAR_BYTES = 64, MOST_READ_BYTES = 1 << 20, LOCAL_REFERENCES = 16 };

typedef struct {
    watch *member;
    const layout_field *slot; /* NULL for an element */
    size_t offset;
    uint64_t bits;
} store;

typedef struct {
    const host_thread *self;
    remote *device;
    changed_ranges ranges;
    VECTOR(uint8_t) bytes;
    VECTOR(store) stores;
    jobject values; /* a Numbering: what each store of a reference stores, in their order */
    const watch *conflict;
    const layout_field *conflict_slot;
} puller;

static void note_conflict(puller *pulling, const watch *member, const layout_field *slot)
{
    pulling->conflict = member;
    pulling->conflict_slot = slot;
}

/* `bytes` are the device's, for the range. */
static void merge_elements(puller *pulling, changed_range range, const uint8_t *bytes, uint8_t *elements)
{
    java_kind kind = range.member->list->shape->class->component->kind;
    size_t step = (size_t)1 << java_kind_shift(kind);
    const uint8_t *shadow = range.member->shadow + range.start;
    uint8_t *held = elements + (range.start - VM_ELEMENTS_OFFSET);
    size_t size_bytes = range.end - range.start;
    for (size_t word = 0; word < size_bytes; word += sizeof(uint64_t)) {
        if (memcmp(bytes + word, shadow + word, sizeof(uint64_t)) == 0)
            continue;
        for (size_t at = word; at < word + sizeof(uint64_t); at += step) {
            if (memcmp(bytes + at, shadow + at, step) == 0)
                continue;
            if (memcmp(held + at, shadow + at, step) == 0)
                memcpy(held + at, bytes + at, step);
            else if (!conflict_is_harmless_if_equal(kind))
                note_conflict(pulling, range.member, NULL);
        }
    }
}

/* A snapshot equals the shadow, so it takes every change. */
static situ_status merge_into(puller *pulling, changed_range range, const uint8_t *bytes, jarray array)
{
    JNIEnv *env = pulling->self->env;
    if (!array)
        return SITU_OK;
    uint8_t *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    if (!elements)
        return situ_fail_memory(pulling->self->error);
    merge_elements(pulling, range, bytes, elements);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
    host_thread_drop(pulling->self, array);
    return SITU_OK;
}

static situ_status take_primitives(puller *pulling, changed_range range, const uint8_t *bytes)
{
    jobject array;
    SITU_TRY(watch_original(pulling->self, range.member, &array));
    SITU_TRY(merge_into(pulling, range, bytes, array));
    SITU_TRY(watch_snapshot(pulling->self, range.member, &array));
    SITU_TRY(merge_into(pulling, range, bytes, array));
    memcpy(range.member->shadow + range.start, bytes, range.end - range.start);
    return SITU_OK;
}

static java_kind kind_of(const store *found)
{
    return found->slot ? found->slot->field->kind : JAVA_REFERENCE;
}

static situ_status add_if_changed(puller *pulling, store found, const uint8_t *now)
{
    size_t size_bytes = (size_t)1 << java_kind_shift(kind_of(&found));
    if (memcmp(now, found.member->shadow + found.offset, size_bytes) == 0)
        return SITU_OK;
    memcpy(&found.bits, now, size_bytes);
    return vector_push(&pulling->stores, found) ? SITU_OK : situ_fail_memory(pulling->self->error);
}

static situ_status take(puller *pulling, changed_range range, const uint8_t *bytes)
{
    watch *member = range.member;
    const layout *shape = member->list->shape;
    if (shape->form == CROSS_ARRAY && range.start == 0) {
        range.start = VM_ELEMENTS_OFFSET;
        bytes += VM_ELEMENTS_OFFSET;
    }
    if (memcmp(bytes, member->shadow + range.start, range.end - range.start) == 0)
        return SITU_OK;
    if (watch_is_of_primitives(member))
        return take_primitives(pulling, range, bytes);
    for (size_t at = range.start; shape->form == CROSS_ARRAY && at < range.end; at += sizeof(vm_ref))
        SITU_TRY(
            add_if_changed(pulling, (store){.member = member, .offset = at}, bytes + (at - range.start)));
    for (size_t i = 0; i < shape->slot_count; i++) {
        const layout_field *slot = &shape->slots[i];
        /* An exception's frames do not cross again, but a push of their neighbours writes them. */
        if (!layout_field_is_state(slot))
            memcpy(member->shadow + slot->field->offset, bytes + slot->field->offset, sizeof(vm_ref));
        else
            SITU_TRY(add_if_changed(pulling,
                                    (store){.member = member, .slot = slot, .offset = slot->field->offset},
                                    bytes + slot->field->offset));
    }
    return SITU_OK;
}

static uint64_t address_of(const puller *pulling, const changed_range *range)
{
    return remote_address(pulling->self, range->member->copy) + range->start;
}

static situ_status read_ranges(puller *pulling)
{
    const changed_range *ranges = pulling->ranges.items;
    for (size_t first = 0, next = 0; first < pulling->ranges.count; first = next) {
        uint64_t start = address_of(pulling, &ranges[first]), end = start;
        for (; next < pulling->ranges.count && end - start < MOST_READ_BYTES; next++) {
            uint64_t address = address_of(pulling, &ranges[next]);
            if (address < end || address > end + NEAR_BYTES)
                break;
            end = address + (ranges[next].end - ranges[next].start);
        }
        if (!vector_reserve(&pulling->bytes, end - start))
            return situ_fail_memory(pulling->self->error);
        SITU_TRY(remote_read(pulling->self, pulling->device, start, pulling->bytes.items, end - start));
        for (size_t i = first; i < next; i++)
            SITU_TRY(
                take(pulling, ranges[i], pulling->bytes.items + (address_of(pulling, &ranges[i]) - start)));
    }
    return SITU_OK;
}

static situ_status find_changes(puller *pulling, watchlist *list)
{
    pulling->ranges.count = 0;
    SITU_TRY(twins_compare(pulling->self, pulling->device, list, &pulling->ranges));
    VECTOR_EACH (member, &list->members)
        if ((*member)->copy && !(*member)->first_twin && watch_may_be_written(*member) &&
            !vector_push(&pulling->ranges, (changed_range){*member, 0, (*member)->size_bytes}))
            return situ_fail_memory(pulling->self->error);
    return read_ranges(pulling);
}

static situ_status bring_value(puller *pulling, unpacker *unpacking, const store *next)
{
    const host_thread *self = pulling->self;
    const watchlist *list = next->member->list;
    const java_class *component = list->shape->class->component;
    jobject value;
    bool is_of_holder = list->is_of_statics || (next->slot && next->slot->role == FIELD_SUPPRESSED);
    SITU_TRY(unpack(unpacking, (vm_ref)next->bits, is_of_holder ? UNPACK_SHARED : UNPACK_VALUES, &value));
    if (next->slot)
        SITU_TRY(unpack_check_type(self, value, next->slot->field));
    else
        SITU_TRY(unpack_check_class(self, value, component, list->shape->class));
    SITU_TRY(numbering_append(self, &pulling->values, value));
    host_thread_drop(self, value);
    return SITU_OK;
}

static situ_status bring_values(puller *pulling)
{
    unpacker unpacking = unpacker_make(pulling->self, pulling->device, HEAP_READER_SMALL_BLOCK_BYTES);
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && i < pulling->stores.count; i++)
        if (kind_of(&pulling->stores.items[i]) == JAVA_REFERENCE)
            status = bring_value(pulling, &unpacking, &pulling->stores.items[i]);
    unpacker_release(&unpacking);
    return status;
}

static jsize index_of(const store *next)
{
    return (jsize)((next->offset - VM_ELEMENTS_OFFSET) / sizeof(vm_ref));
}

static jobject get_reference(JNIEnv *env, jobject holder, const store *next)
{
    return next->slot ? (*env)->GetObjectField(env, holder, next->slot->id)
                      : (*env)->GetObjectArrayElement(env, holder, index_of(next));
}

static void set_reference(JNIEnv *env, jobject holder, const store *next, jobject value)
{
    if (next->slot)
        (*env)->SetObjectField(env, holder, next->slot->id, value);
    else
        (*env)->SetObjectArrayElement(env, holder, index_of(next), value);
}

/* The JDK fills fields such as a map's keySet when they are first read, and either side's will do. */
static void store_reference(puller *pulling, const store *next, jobject original, jobject snapshot,
                            jobject value)
{
    JNIEnv *env = pulling->self->env;
    jobject held = get_reference(env, original, next), agreed = get_reference(env, snapshot, next);
    bool is_view = !agreed && next->slot && next->slot->field->owner->is_platform &&
                   (strstr(next->slot->field->name, "Set") || strstr(next->slot->field->name, "alues"));
    if ((*env)->IsSameObject(env, held, agreed))
        set_reference(env, original, next, value);
    else if (!is_view && !conflict_is_harmless(pulling->self, held, value))
        note_conflict(pulling, next->member, next->slot);
    set_reference(env, snapshot, next, value);
}

static void store_primitive(puller *pulling, const store *next, jobject original, jobject snapshot)
{
    JNIEnv *env = pulling->self->env;
    java_kind kind = kind_of(next);
    jfieldID id = next->slot->id;
    if (bridge_get_field(env, original, id, kind) == bridge_get_field(env, snapshot, id, kind))
        bridge_set_field(env, original, id, kind, next->bits);
    else if (!conflict_is_harmless_if_equal(kind))
        note_conflict(pulling, next->member, next->slot);
    bridge_set_field(env, snapshot, id, kind, next->bits);
}

static situ_status make_store(puller *pulling, const store *next, size_t *value_count)
{
    const host_thread *self = pulling->self;
    jobject original, snapshot, value;
    SITU_TRY(watch_original(self, next->member, &original));
    SITU_TRY(watch_snapshot(self, next->member, &snapshot));
    if (kind_of(next) == JAVA_REFERENCE) {
        SITU_TRY(numbering_get(self, pulling->values, (*value_count)++, &value));
        store_reference(pulling, next, original, snapshot, value);
    } else {
        store_primitive(pulling, next, original, snapshot);
    }
    memcpy(next->member->shadow + next->offset, &next->bits, (size_t)1 << java_kind_shift(kind_of(next)));
    return host_thread_check(self);
}

/* A value that cannot cross fails this call, and must not fail the next. */
static situ_status undo_stores(const puller *pulling)
{
    VECTOR_EACH (next, &pulling->stores) {
        size_t start = next->offset - next->offset % VM_OBJECT_ALIGNMENT;
        SITU_TRY(twins_write(pulling->self, pulling->device,
                             (changed_range){next->member, start, start + VM_OBJECT_ALIGNMENT}));
    }
    return SITU_OK;
}

static situ_status pull(puller *pulling)
{
    JNIEnv *env = pulling->self->env;
    VECTOR_EACH (list, &pulling->device->watched.lists)
        if ((*list)->is_written)
            SITU_TRY(find_changes(pulling, *list));
    situ_status brought = bring_values(pulling);
    if (brought != SITU_OK)
        SITU_TRY(undo_stores(pulling));
    SITU_TRY(brought);
    size_t value_count = 0;
    VECTOR_EACH (next, &pulling->stores) {
        if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK)
            return situ_fail_memory(pulling->self->error);
        situ_status status = make_store(pulling, next, &value_count);
        (*env)->PopLocalFrame(env, NULL);
        SITU_TRY(status);
    }
    return SITU_OK;
}

static situ_status report_conflict(const puller *pulling)
{
    char what[SITU_MESSAGE_BYTES / 2];
    const layout_field *slot = pulling->conflict_slot;
    snprintf(what, sizeof what, "%s%.100s of a shared %.200s", slot ? "the field " : "an element",
             slot ? slot->field->name : "", class_name_of(pulling->conflict->list->shape->class).text);
    return conflict_fail(pulling->self, pulling->device, what);
}

situ_status pull_lists(const host_thread *self, remote *device)
{
    puller pulling = {.self = self, .device = device};
    situ_status status = pull(&pulling);
    /* The twins have taken the changes, so after a failure they would hide them from the next pull. */
    VECTOR_EACH (list, &device->watched.lists) {
        if ((*list)->is_written)
            (*list)->twins.is_unsettled = status != SITU_OK;
        if ((*list)->twins.is_unsettled)
            twins_release(*list);
    }
    vector_release(&pulling.ranges);
    vector_release(&pulling.bytes);
    vector_release(&pulling.stores);
    numbering_release(self, &pulling.values);
    return status == SITU_OK && pulling.conflict ? report_conflict(&pulling) : status;
}
