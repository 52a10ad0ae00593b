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
enum { NEAR_BYTES = 64, MOST_READ_BYTES = 1 << 20 };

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

/* The array of an AtomicIntegerArray or an AtomicLongArray can be shared only through a static field. */
static bool exchange_element(void *held, const uint8_t *agreed, const uint8_t *now, size_t size_bytes,
                             bool is_atomic)
{
    uint64_t expected = 0, wanted = 0;
    memcpy(&expected, agreed, size_bytes);
    memcpy(&wanted, now, size_bytes);
    if (is_atomic && size_bytes == sizeof(uint64_t))
        return __sync_bool_compare_and_swap((uint64_t *)held, expected, wanted);
    if (is_atomic && size_bytes == sizeof(uint32_t))
        return __sync_bool_compare_and_swap((uint32_t *)held, (uint32_t)expected, (uint32_t)wanted);
    return memcmp(held, agreed, size_bytes) == 0 && memcpy(held, now, size_bytes);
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
            if (!exchange_element(held + at, shadow + at, bytes + at, step,
                                  range.member->list->is_of_statics) &&
                !conflict_is_harmless_if_equal(kind))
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

/* As Watchlist.store takes it. */
static jint place_of(const store *next)
{
    if (!next->slot)
        return (jint)((next->offset - VM_ELEMENTS_OFFSET) / sizeof(vm_ref));
    jint place = 0;
    for (const layout_field *slot = next->member->list->shape->slots; slot < next->slot; slot++)
        place += layout_field_is_state(slot);
    return place;
}

/* The JDK fills fields such as a map's keySet when they are first read, and either side's will do. */
static bool is_view(const layout_field *slot)
{
    const char *name = slot && slot->field->owner->is_platform ? slot->field->name : "";
    return strcmp(name, "keySet") == 0 || strcmp(name, "entrySet") == 0 || strcmp(name, "values") == 0 ||
           strcmp(name, "navigableKeySet") == 0 || strcmp(name, "descendingMap") == 0;
}

/* After both sides have written the place. */
static situ_status judge(puller *pulling, const store *next, jobject value)
{
    const host_thread *self = pulling->self;
    JNIEnv *env = self->env;
    bool is_harmless = conflict_is_harmless_if_equal(kind_of(next)) || is_view(next->slot);
    if (!is_harmless && kind_of(next) == JAVA_REFERENCE) {
        jobject original;
        SITU_TRY(watch_original(self, next->member, &original));
        jobject held = next->slot ? (*env)->GetObjectField(env, original, next->slot->id)
                                  : (*env)->GetObjectArrayElement(env, original, place_of(next));
        is_harmless = conflict_is_harmless(self, held, value);
        host_thread_drop(self, held);
        host_thread_drop(self, original);
    }
    if (!is_harmless)
        note_conflict(pulling, next->member, next->slot);
    return SITU_OK;
}

static situ_status make_store(puller *pulling, const store *next, size_t *value_count)
{
    const host_thread *self = pulling->self;
    watch *member = next->member;
    jobject value = NULL;
    if (kind_of(next) == JAVA_REFERENCE)
        SITU_TRY(numbering_get(self, pulling->values, (*value_count)++, &value));
    bool is_stored =
        (*self->env)
            ->CallBooleanMethod(self->env, member->list->java, self->session->java.watchlist_store,
                                (jint)member->index, place_of(next), (jlong)next->bits, value);
    SITU_TRY(host_thread_check(self));
    memcpy(member->shadow + next->offset, &next->bits, (size_t)1 << java_kind_shift(kind_of(next)));
    if (!is_stored)
        SITU_TRY(judge(pulling, next, value));
    host_thread_drop(self, value);
    return SITU_OK;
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
    VECTOR_EACH (list, &pulling->device->watched.lists)
        if ((*list)->is_written)
            SITU_TRY(find_changes(pulling, *list));
    situ_status brought = bring_values(pulling);
    if (brought != SITU_OK)
        SITU_TRY(undo_stores(pulling));
    SITU_TRY(brought);
    size_t value_count = 0;
    VECTOR_EACH (next, &pulling->stores)
        SITU_TRY(make_store(pulling, next, &value_count));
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
