/*
 * Unpacking mirrors packing (pack.c), and is breadth first for the same reason. A reference to an object with
 * a proxy or an original gives that. Following any other reads the object's header and decides by its layout.
 * An object that stays on the device gets a proxy; a string or a box is made at once. Anything else is
 * allocated empty, with no constructor run, and queued. `unpack` then fills the queued copies in order, which
 * follows more references. Only when all are full do they become originals, so a failure leaves none half
 * made.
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
#include "runtime/marshal/numbering.h"
#include "runtime/marshal/plain_values.h"
#include "runtime/marshal/proxies.h"
#include "runtime/marshal/singletons.h"

typedef struct unpacked_object {
    vm_ref object;
    uint32_t length; /* of an array */
    size_t number;
    layout *shape; /* NULL if the copy needs no filling */
    unpack_mode mode;
    bool has_hash;
    bool becomes_original;
    uint8_t *bytes; /* that it was filled from, if it is to be watched */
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
    found->has_hash = header[VM_FLAGS_OFFSET] & VM_FLAG_HASH_FOLLOWS;
    SITU_TRY(layout_class_numbered(self, (uint32_t)bits_at(header, VM_CLASS_OFFSET, JAVA_CHAR), &class));
    return layout_of_class(self, class, &found->shape);
}

static size_t size_of(const unpacked_object *found)
{
    return layout_object_bytes(found->shape->class, found->length);
}

static situ_status view_whole(unpacker *unpacking, const unpacked_object *found, const uint8_t **bytes)
{
    return heap_reader_bytes(&unpacking->source, found->object, size_of(found), bytes);
}

static situ_status hash_of(unpacker *unpacking, const unpacked_object *found, jint *out)
{
    const host_thread *self = unpacking->source.self;
    *out = remote_identity_hash(self, unpacking->source.device, found->object);
    if (!found->has_hash)
        return SITU_OK;
    const uint8_t *bytes;
    vm_ref end = found->object + (vm_ref)(size_of(found) >> self->session->reference_shift);
    SITU_TRY(heap_reader_bytes(&unpacking->source, end, VM_OBJECT_ALIGNMENT, &bytes));
    memcpy(out, bytes, sizeof *out);
    return SITU_OK;
}

static situ_status give_hash(unpacker *unpacking, const unpacked_object *found, jobject copy)
{
    const host_thread *self = unpacking->source.self;
    const bridge *java = &self->session->java;
    jint hash;
    SITU_TRY(hash_of(unpacking, found, &hash));
    (*self->env)->CallStaticVoidMethod(self->env, java->identities, java->give_hash, copy, hash);
    return host_thread_check(self);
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
    if (found->becomes_original || (unpacking->find_original && found->has_hash))
        SITU_TRY(give_hash(unpacking, found, *out));
    return remember(unpacking, *found, *out);
}

/* A box that Java caches may have a replica already. */
static situ_status new_leaf(unpacker *unpacking, const unpacked_object *found, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    remote *device = unpacking->source.device;
    bool is_string = found->shape->form == CROSS_STRING;
    SITU_TRY((is_string ? new_string : new_box)(unpacking, found, out));
    if (unpacking->find_original && found->has_hash)
        SITU_TRY(give_hash(unpacking, found, *out));
    if (!found->becomes_original)
        return (is_string && unpacking->numbering) || unpacking->find_original
                   ? unpack_as(unpacking, found->object, *out)
                   : SITU_OK;
    if (is_string || found->mode == UNPACK_SHARED)
        SITU_TRY(give_hash(unpacking, found, *out));
    replica *made;
    return !is_string && replicas_find(self, device, *out, NULL)
               ? SITU_OK
               : replicas_add(self, device, *out, NULL, found->object, &made);
}

static bool stays_on_device(const unpacked_object *found)
{
    const java_class *class = found->shape->class;
    switch (found->shape->form) {
    case CROSS_OBJECT:
        return found->mode != UNPACK_GRAPH && (found->mode != UNPACK_SHARED || !class->is_platform);
    case CROSS_BOUND:
        return found->mode != UNPACK_GRAPH;
    case CROSS_STAND_IN: /* The device made it, so it is a ThreadLocal whose values are there. */
        return found->mode != UNPACK_GRAPH && found->mode != UNPACK_SHARED;
    case CROSS_THROWABLE:
        return found->mode == UNPACK_PROXY;
    case CROSS_RECORD:
        return found->mode == UNPACK_PROXY && !class->is_platform && !class->is_hidden;
    default:
        return false;
    }
}

static situ_status bring(unpacker *unpacking, const unpacked_object *found, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    remote *device = unpacking->source.device;
    if (stays_on_device(found)) {
        jint hash;
        SITU_TRY(hash_of(unpacking, found, &hash));
        return proxies_create(self, device, found->object, found->shape->class, hash, out);
    }
    if (found->shape->form == CROSS_STAND_IN &&
        jdk_facts_of(found->shape->class->name, NULL).may_start_afresh)
        return new_empty(unpacking, found, out);
    switch (found->shape->form) {
    case CROSS_STRING:
    case CROSS_BOX:
        return new_leaf(unpacking, found, out);
    case CROSS_ENUM:
    case CROSS_MIRROR:
    case CROSS_STAND_IN:
    case CROSS_RESIDENT:
    case CROSS_BOUND:
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "a %s that device %u made cannot cross to the host; make it on the host",
                         class_name_of(found->shape->class).text, device->number);
    default:
        return new_empty(unpacking, found, out);
    }
}

static situ_status stays_itself_in_graph(const unpacker *unpacking, jobject original, bool *out)
{
    const host_thread *self = unpacking->source.self;
    layout *shape;
    singleton_kind kind = NO_SINGLETON;
    SITU_TRY(layout_of_object(self, original, &shape));
    *out = shape->form == CROSS_BOUND || shape->form == CROSS_STAND_IN || shape->form == CROSS_RESIDENT;
    if (!*out)
        SITU_TRY(plain_values_test(self, original, shape, out));
    if (!*out && unpacking->objects.count > 0)
        SITU_TRY(singletons_find(self, original, &kind));
    *out |= kind != NO_SINGLETON;
    return SITU_OK;
}

/* Gives NULL if the host has nothing that stands for the object in that mode. */
static situ_status find_known(unpacker *unpacking, vm_ref object, unpack_mode mode, jobject *out)
{
    const host_thread *self = unpacking->source.self;
    remote *device = unpacking->source.device;
    const unpacked_object *known = table_get(&unpacking->known, &object, sizeof object);
    if (known)
        return numbering_get(self, unpacking->numbering, known->number, out);
    if (unpacking->find_original) {
        *out = unpacking->find_original(unpacking, object);
        return SITU_OK;
    }
    jobject proxy = proxies_find(self, device, object);
    if (proxy && mode != UNPACK_GRAPH && mode != UNPACK_EXCEPTION) {
        *out = proxy;
        return SITU_OK;
    }
    host_thread_drop(self, proxy);
    *out = proxy ? NULL : replicas_original(self, device, object);
    bool stays = true;
    if (*out && mode == UNPACK_GRAPH && !unpacking->keeps_originals)
        SITU_TRY(stays_itself_in_graph(unpacking, *out, &stays));
    if (!stays) {
        host_thread_drop(self, *out);
        *out = NULL;
    }
    return SITU_OK;
}

static situ_status follow(unpacker *unpacking, vm_ref object, unpack_mode mode, jobject *out)
{
    *out = NULL;
    if (object)
        SITU_TRY(find_known(unpacking, object, mode, out));
    if (*out || !object)
        return SITU_OK;
    unpacked_object found = {.object = object, .mode = mode};
    found.becomes_original =
        mode != UNPACK_GRAPH && mode != UNPACK_NEW_ARRAY && !replicas_at(unpacking->source.device, object);
    SITU_TRY(read_header(unpacking, &found));
    return bring(unpacking, &found, out);
}

static unpack_mode mode_within(const unpacked_object *holder)
{
    if (holder->shape->owns_parts)
        return UNPACK_GRAPH;
    return holder->mode == UNPACK_GRAPH || holder->mode == UNPACK_SHARED ? holder->mode : UNPACK_VALUES;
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

situ_status unpack_check_class(const host_thread *self, jobject value, const java_class *declared,
                               const java_class *holder)
{
    if ((*self->env)->IsInstanceOf(self->env, value, jvm_class_handle(declared)))
        return SITU_OK;
    return situ_fail(self->error, SITU_UNSUPPORTED,
                     "a %s cannot cross to the host from %s: it is not a value, and no proxy can be of that "
                     "class of the JDK; declare it as an interface or as Object, or use it only on one side",
                     class_name_of(declared).text, class_name_of(holder).text);
}

situ_status unpack_check_type(const host_thread *self, jobject value, const java_field *field)
{
    const java_class *owner = field->owner;
    const char *descriptor = field->descriptor;
    uint64_t handle = 0;
    if (value && descriptor[0] == 'L' && strcmp(descriptor, "Ljava/lang/Object;") != 0)
        SITU_TRY(proxies_handle(self, value, &handle));
    if (!handle)
        return SITU_OK;
    char *name = strndup(descriptor + 1, strlen(descriptor) - 2);
    if (!name)
        return situ_fail_memory(self->error);
    java_class *declared;
    situ_status status = java_load_class(self->session->world, owner, name, &declared, self->error);
    free(name);
    SITU_TRY(status);
    return unpack_check_class(self, value, declared, owner);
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
    else if (slot->role == FIELD_SUPPRESSED)
        SITU_TRY(
            follow(unpacking, (vm_ref)bits, found->becomes_original ? UNPACK_SHARED : UNPACK_GRAPH, &value));
    else
        SITU_TRY(follow(unpacking, (vm_ref)bits, mode_within(found), &value));
    if (found->mode != UNPACK_GRAPH)
        SITU_TRY(unpack_check_type(self, value, field));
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

static situ_status fill(unpacker *unpacking, unpacked_object *found, jobject copy)
{
    const java_class *component = found->shape->class->component;
    bool is_watched =
        found->becomes_original && found->shape->can_change && (!component || found->length > 0);
    const uint8_t *bytes;
    SITU_TRY(view_whole(unpacking, found, &bytes));
    uint8_t *kept = heap_reader_keep(&unpacking->source);
    situ_status status = component && component->kind != JAVA_REFERENCE
                             ? fill_primitives(unpacking->source.self, found, kept, copy)
                             : fill_references(unpacking, found, kept, copy);
    if (is_watched)
        found->bytes = kept;
    else
        free(kept);
    return status;
}

static situ_status make_original(unpacker *unpacking, unpacked_object *found, jobject copy)
{
    const host_thread *self = unpacking->source.self;
    remote *device = unpacking->source.device;
    replica *made;
    SITU_TRY(replicas_add(self, device, copy, NULL, found->object, &made));
    if (!found->bytes)
        return SITU_OK;
    SITU_TRY(replicas_adopt(self, device, made, found->shape, found->bytes, size_of(found)));
    made->watched->list->is_of_statics |= found->mode == UNPACK_SHARED;
    return SITU_OK;
}

typedef situ_status copy_step(unpacker *unpacking, unpacked_object *found, jobject copy);

static situ_status take_step(unpacker *unpacking, unpacked_object *found, copy_step *step)
{
    const host_thread *self = unpacking->source.self;
    jobject copy;
    SITU_TRY(numbering_get(self, unpacking->numbering, found->number, &copy));
    SITU_TRY(step(unpacking, found, copy));
    host_thread_drop(self, copy);
    return SITU_OK;
}

static situ_status complete_from(unpacker *unpacking, size_t first)
{
    for (size_t i = first; i < unpacking->objects.count; i++)
        if (unpacking->objects.items[i]->shape)
            SITU_TRY(take_step(unpacking, unpacking->objects.items[i], fill));
    for (size_t i = first; i < unpacking->objects.count; i++)
        if (unpacking->objects.items[i]->becomes_original)
            SITU_TRY(take_step(unpacking, unpacking->objects.items[i], make_original));
    return SITU_OK;
}

/* Completes the copies that were queued, or after a failure forgets them. */
static situ_status complete(unpacker *unpacking, size_t first, situ_status status)
{
    remote *device = unpacking->source.device;
    if (status == SITU_OK)
        status = complete_from(unpacking, first);
    for (size_t i = first; i < unpacking->objects.count; i++) {
        unpacked_object *found = unpacking->objects.items[i];
        free(found->bytes);
        found->bytes = NULL;
        if (status == SITU_OK)
            continue;
        table_remove(&unpacking->known, &found->object, sizeof found->object);
        replica *made = found->becomes_original ? replicas_at(device, found->object) : NULL;
        if (made)
            replicas_drop(unpacking->source.self, device, made);
    }
    return status;
}

situ_status unpack(unpacker *unpacking, vm_ref object, unpack_mode mode, jobject *out)
{
    size_t first = unpacking->objects.count;
    return complete(unpacking, first, follow(unpacking, object, mode, out));
}

situ_status unpack_into(unpacker *unpacking, vm_ref object, jobject proxy)
{
    size_t first = unpacking->objects.count;
    unpacked_object found = {.object = object, .mode = UNPACK_SHARED, .becomes_original = true};
    SITU_TRY(read_header(unpacking, &found));
    return complete(unpacking, first, remember(unpacking, found, proxy));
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
