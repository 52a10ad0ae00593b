/*
 * Unpacking mirrors packing (pack.c), and is breadth first for the same reason. Following a reference reads
 * the object's header and decides by its layout. An object that stays on the device gives its proxy; an enum
 * or a Class gives the host's original; a string or a box is made at once. Anything else is allocated empty,
 * with no constructor run, and queued. `unpack` then fills the queued copies in order, which follows more
 * references.
 *
 * `known` maps each reference that was copied to its copy, so sharing and cycles survive. For a result `new
 * Pair(node, "x")`, where Pair is a record and Node an ordinary class, the host gets a new Pair that holds a
 * proxy and a new string.
 *
 * An exception's backtrace becomes its stack trace on the way (backtrace.h).
 */
#include "runtime/marshal/unpack.h"

#include <string.h>

#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "runtime/marshal/backtrace.h"
#include "runtime/marshal/constants.h"
#include "runtime/marshal/numbering.h"
#include "runtime/marshal/proxies.h"

typedef struct unpacked_object {
    vm_ref object;
    uint32_t length; /* of an array */
    size_t number;
    layout *shape; /* NULL if the copy needs no filling */
    bool is_deep;
} unpacked_object;

static uint64_t bits_at(const uint8_t *bytes, size_t offset, java_kind kind)
{
    uint64_t raw = 0;
    memcpy(&raw, bytes + offset, (size_t)1 << java_kind_shift(kind));
    return bridge_bits(kind, raw);
}

static situ_status read_header(unpacker *unpacking, unpacked_object *found)
{
    const host_thread *self = unpacking->source.self;
    const uint8_t *header;
    java_class *class;
    SITU_TRY(heap_reader_bytes(&unpacking->source, found->object, VM_OBJECT_ALIGNMENT, &header));
    found->length = (uint32_t)bits_at(header, VM_LENGTH_OFFSET, JAVA_INT);
    SITU_TRY(layout_class_numbered(self, (uint32_t)bits_at(header, VM_CLASS_OFFSET, JAVA_CHAR), &class));
    return layout_of_class(self, class, &found->shape);
}

static situ_status view_whole(unpacker *unpacking, const unpacked_object *found, const uint8_t **bytes)
{
    const java_class *class = found->shape->class;
    size_t size_bytes = class->component ? layout_array_bytes(class, found->length) : class->instance_bytes;
    return heap_reader_bytes(&unpacking->source, found->object, size_bytes, bytes);
}

static situ_status view_array(unpacker *unpacking, vm_ref array, uint32_t *length, const uint8_t **elements)
{
    unpacked_object found = {.object = array};
    SITU_TRY(read_header(unpacking, &found));
    SITU_TRY(view_whole(unpacking, &found, elements));
    *length = found.length;
    *elements += VM_ELEMENTS_OFFSET;
    return SITU_OK;
}

static situ_status remember(unpacker *unpacking, unpacked_object found, jobject copy)
{
    const host_thread *self = unpacking->source.self;
    found.number = unpacking->objects.count;
    unpacked_object *kept = arena_copy(&unpacking->source.memory, &found, sizeof found);
    if (!kept || !vector_push(&unpacking->objects, kept) ||
        !table_put(&unpacking->known, &found.object, sizeof found.object, kept))
        return situ_fail_memory(self->error);
    return numbering_append(self, &unpacking->numbering, copy);
}

situ_status unpack_as(unpacker *unpacking, vm_ref object, jobject original)
{
    return remember(unpacking, (unpacked_object){.object = object}, original);
}

static situ_status new_string(unpacker *unpacking, const unpacked_object *found, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    const java_class *class = found->shape->class;
    const uint8_t *bytes;
    uint32_t length;
    SITU_TRY(view_whole(unpacking, found, &bytes));
    unsigned shift = (unsigned)bits_at(bytes, java_find_field(class, "coder", "B")->offset, JAVA_BYTE);
    vm_ref text = (vm_ref)bits_at(bytes, java_find_field(class, "value", "[B")->offset, JAVA_REFERENCE);
    SITU_TRY(view_array(unpacking, text, &length, &bytes));
    length >>= shift;
    jchar *characters = malloc(((size_t)length + 1) * sizeof *characters);
    if (!characters)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < length; i++)
        characters[i] = shift ? (jchar)bits_at(bytes, 2 * i, JAVA_CHAR) : bytes[i];
    *out = (*self->env)->NewString(self->env, characters, (jsize)length);
    free(characters);
    return host_thread_check(self);
}

static situ_status new_box(unpacker *unpacking, const unpacked_object *found, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    layout *shape = found->shape;
    const uint8_t *bytes;
    SITU_TRY(layout_prepare_fields(self, shape));
    SITU_TRY(view_whole(unpacking, found, &bytes));
    uint64_t bits = bits_at(bytes, shape->slots[0].field->offset, shape->boxed);
    return bridge_box_bits(self->env, &self->session->java, shape->boxed, bits, out, self->error);
}

static situ_status new_empty(unpacker *unpacking, const unpacked_object *found, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    JNIEnv *env = self->env;
    const java_class *class = found->shape->class;
    if (!class->component)
        *out = (*env)->AllocObject(env, jvm_class_handle(class));
    else if (class->component->kind == JAVA_REFERENCE)
        *out = (*env)->NewObjectArray(env, (jsize)found->length, jvm_class_handle(class->component), NULL);
    else
        *out = bridge_new_primitives(env, class->component->kind, (jsize)found->length);
    SITU_TRY(host_thread_check(self));
    return remember(unpacking, *found, *out);
}

static situ_status find_original(unpacker *unpacking, const unpacked_object *found, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    SITU_TRY(constants_original(self, unpacking->source.device, found->object, out));
    if (!*out)
        return situ_fail(self->error, SITU_UNSUPPORTED, "a %s that device %u made cannot cross to the host",
                         class_name_of(found->shape->class).text, unpacking->source.device->number);
    return SITU_OK;
}

static situ_status find_singleton(unpacker *unpacking, vm_ref object, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    bool is_singleton = false;
    SITU_TRY(constants_original(self, unpacking->source.device, object, out));
    if (*out)
        SITU_TRY(constants_is_singleton(self, *out, &is_singleton));
    if (!is_singleton) {
        host_thread_drop(self, *out);
        *out = NULL;
    }
    return SITU_OK;
}

static situ_status bring(unpacker *unpacking, const unpacked_object *found, unpack_mode mode, jobject *out)
{
    crossing_form form = found->shape->form;
    bool may_stay = form == CROSS_THROWABLE || (form == CROSS_RECORD && !found->shape->class->is_platform &&
                                                !found->shape->class->is_hidden);
    if (mode != UNPACK_GRAPH &&
        (form == CROSS_OBJECT || form == CROSS_BOUND || (mode == UNPACK_PROXY && may_stay)))
        return proxies_create(unpacking->source.self, unpacking->source.device, found->object,
                              found->shape->class, out);
    switch (form) {
    case CROSS_STRING:
        SITU_TRY(new_string(unpacking, found, out));
        return unpacking->numbering ? unpack_as(unpacking, found->object, *out) : SITU_OK;
    case CROSS_BOX:
        return new_box(unpacking, found, out);
    case CROSS_ENUM:
    case CROSS_MIRROR:
    case CROSS_PRINT_STREAM:
    case CROSS_BOUND:
        return find_original(unpacking, found, out);
    default:
        return new_empty(unpacking, found, out);
    }
}

static situ_status follow(unpacker *unpacking, vm_ref object, unpack_mode mode, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    *out = NULL;
    if (!object)
        return SITU_OK;
    const unpacked_object *known = table_get(&unpacking->known, &object, sizeof object);
    if (known)
        return numbering_get(self, unpacking->numbering, known->number, out);
    if (mode == UNPACK_VALUES || mode == UNPACK_PROXY)
        *out = proxies_find(self, unpacking->source.device, object);
    else if (mode == UNPACK_GRAPH && unpacking->objects.count > 0)
        SITU_TRY(find_singleton(unpacking, object, out));
    if (*out)
        return SITU_OK;
    unpacked_object found = {.object = object, .is_deep = mode == UNPACK_GRAPH};
    SITU_TRY(read_header(unpacking, &found));
    return bring(unpacking, &found, mode, out);
}

static unpack_mode mode_within(const unpacked_object *holder)
{
    return holder->is_deep || holder->shape->owns_parts ? UNPACK_GRAPH : UNPACK_VALUES;
}

static situ_status fill_primitives(const host_thread *self, const unpacked_object *found,
                                   const uint8_t *bytes, jarray copy)
{
    JNIEnv *env = self->env;
    void *elements = (*env)->GetPrimitiveArrayCritical(env, copy, NULL);
    if (!elements)
        return situ_fail_memory(self->error);
    memcpy(elements, bytes + VM_ELEMENTS_OFFSET,
           (size_t)found->length << java_kind_shift(found->shape->class->component->kind));
    (*env)->ReleasePrimitiveArrayCritical(env, copy, elements, 0);
    return SITU_OK;
}

static situ_status fill_elements(unpacker *unpacking, const unpacked_object *found, const uint8_t *bytes,
                                 jarray copy)
{
    const host_thread *self = unpacking->source.self;
    for (size_t i = 0; i < found->length; i++) {
        jobject element;
        vm_ref target = (vm_ref)bits_at(bytes, VM_ELEMENTS_OFFSET + i * sizeof(vm_ref), JAVA_REFERENCE);
        SITU_TRY(follow(unpacking, target, mode_within(found), &element));
        (*self->env)->SetObjectArrayElement(self->env, copy, (jsize)i, element);
        host_thread_drop(self, element);
        SITU_TRY(host_thread_check(self));
    }
    return SITU_OK;
}

/* The frames that the program set, or else those of the backtrace. */
static situ_status frames_of(unpacker *unpacking, const unpacked_object *found, const uint8_t *bytes,
                             vm_ref given, jobject *out)
{
    const java_class *class = found->shape->class;
    const uint8_t *words = NULL;
    uint32_t count = 0;
    if (given)
        SITU_TRY(view_array(unpacking, given, &count, &words));
    if (count > 0)
        return follow(unpacking, given, UNPACK_GRAPH, out);
    vm_ref backtrace = (vm_ref)bits_at(bytes, layout_backtrace_offset(found->shape), JAVA_REFERENCE);
    if (backtrace)
        SITU_TRY(view_array(unpacking, backtrace, &count, &words));
    return backtrace_elements(unpacking->source.self, unpacking->source.device, (const uint64_t *)words,
                              count, class, out);
}

/* JNI would store a proxy that has only the interfaces of the field's class. */
static situ_status check_type(const host_thread *self, jobject value, const java_class *owner,
                              const char *descriptor)
{
    if (!value || descriptor[0] != 'L' || strcmp(descriptor, "Ljava/lang/Object;") == 0)
        return SITU_OK;
    char *name = strndup(descriptor + 1, strlen(descriptor) - 2);
    if (!name)
        return situ_fail_memory(self->error);
    java_class *declared;
    situ_status status = java_load_class(self->session->world, owner, name, &declared, self->error);
    free(name);
    SITU_TRY(status);
    if ((*self->env)->IsInstanceOf(self->env, value, jvm_class_handle(declared)))
        return SITU_OK;
    return situ_fail(self->error, SITU_UNSUPPORTED,
                     "a %s cannot cross to the host from %s: it is not a value, and no proxy can be of that "
                     "class of the JDK; declare it as an interface or as Object",
                     class_name_of(declared).text, class_name_of(owner).text);
}

static situ_status fill_slot(unpacker *unpacking, const unpacked_object *found, const uint8_t *bytes,
                             const layout_field *slot, jobject copy)
{
    const host_thread *self = unpacking->source.self;
    const java_field *field = slot->field;
    uint64_t bits = bits_at(bytes, field->offset, field->kind);
    if (slot->role == FIELD_BACKTRACE || slot->role == FIELD_DEPTH)
        return SITU_OK;
    if (field->kind != JAVA_REFERENCE) {
        bridge_set_field(self->env, copy, slot->id, field->kind, bits);
        return SITU_OK;
    }
    jobject value;
    if (slot->role == FIELD_STACK_TRACE)
        SITU_TRY(frames_of(unpacking, found, bytes, (vm_ref)bits, &value));
    else
        SITU_TRY(follow(unpacking, (vm_ref)bits,
                        slot->role == FIELD_SUPPRESSED ? UNPACK_GRAPH : mode_within(found), &value));
    if (!found->is_deep)
        SITU_TRY(check_type(self, value, field->owner, field->descriptor));
    (*self->env)->SetObjectField(self->env, copy, slot->id, value);
    host_thread_drop(self, value);
    return SITU_OK;
}

static situ_status fill_references(unpacker *unpacking, const unpacked_object *found, const uint8_t *bytes,
                                   jobject copy)
{
    if (found->shape->form == CROSS_ARRAY)
        return fill_elements(unpacking, found, bytes, copy);
    SITU_TRY(layout_prepare_fields(unpacking->source.self, found->shape));
    for (size_t i = 0; i < found->shape->slot_count; i++)
        SITU_TRY(fill_slot(unpacking, found, bytes, &found->shape->slots[i], copy));
    return SITU_OK;
}

static situ_status fill(unpacker *unpacking, const unpacked_object *found, jobject copy)
{
    const java_class *component = found->shape->class->component;
    const uint8_t *bytes;
    SITU_TRY(view_whole(unpacking, found, &bytes));
    if (component && component->kind != JAVA_REFERENCE)
        return fill_primitives(unpacking->source.self, found, bytes, copy);
    uint8_t *kept = heap_reader_keep(&unpacking->source);
    situ_status status = fill_references(unpacking, found, kept, copy);
    free(kept);
    return status;
}

situ_status unpack(unpacker *unpacking, vm_ref object, unpack_mode mode, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    SITU_TRY(follow(unpacking, object, mode, out));
    while (unpacking->filled_count < unpacking->objects.count) {
        const unpacked_object *next = unpacking->objects.items[unpacking->filled_count++];
        jobject copy;
        if (!next->shape)
            continue;
        SITU_TRY(numbering_get(self, unpacking->numbering, next->number, &copy));
        SITU_TRY(fill(unpacking, next, copy));
        host_thread_drop(self, copy);
    }
    return SITU_OK;
}

vm_ref unpack_original(const unpacker *unpacking, size_t number)
{
    return unpacking->objects.items[number]->object;
}

unpacker unpacker_make(const host_thread *self, remote *device, size_t block_bytes)
{
    return (unpacker){.source = {.self = self, .device = device, .block_bytes = block_bytes}};
}

void unpacker_release(unpacker *unpacking)
{
    numbering_release(unpacking->source.self, &unpacking->numbering);
    vector_release(&unpacking->objects);
    table_release(&unpacking->known);
    heap_reader_release(&unpacking->source);
}

situ_status unpack_one(const host_thread *self, remote *device, vm_ref object, unpack_mode mode, jobject *out)
{
    unpacker unpacking = unpacker_make(self, device, HEAP_READER_SMALL_BLOCK_BYTES);
    situ_status status = unpack(&unpacking, object, mode, out);
    unpacker_release(&unpacking);
    return status;
}

bool unpack_is_new_array(const unpacker *unpacking, vm_ref object)
{
    const unpacked_object *known = table_get(&unpacking->known, &object, sizeof object);
    return known && known->shape && known->shape->form == CROSS_ARRAY;
}
