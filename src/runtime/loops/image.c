/*
 * An image is filled from its roots, breadth first. An object keeps its place from run to run, and its bytes
 * are compared with what is there, so only differences are sent. One that a run does not reach becomes a
 * filler, since its references may be stale; an array of primitives has none, and stays for a later run. When
 * most of the image is dead, it starts anew.
 *
 * A field that no compiled code names is not followed, so a loop takes along only what it can reach. If a
 * worker later gets code that names one, the run starts again from its last checkpoint.
 */
#include "runtime/loops/image.h"

#include <inttypes.h>
#include <string.h>

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "runtime/marshal/numbering.h"
#include "runtime/marshal/proxies.h"

enum { GRANULE = VM_OBJECT_ALIGNMENT, COMPARED_BYTES = 512, MERGED_GAP_BYTES = 32, SPARE_BYTES = 1 << 20 };

bool image_stays_on_host(const layout *shape)
{
    return shape->form == CROSS_MIRROR || shape->form == CROSS_STAND_IN || shape->form == CROSS_BOUND;
}

static void forget(const host_thread *self, loop_image *image, image_object *object)
{
    if (object->host) {
        index_remove(&image->by_hash, object->hash, object);
        (*self->env)->DeleteWeakGlobalRef(self->env, object->host);
    } else {
        table_remove(&image->cells, (const void *)&object->field, sizeof(java_field *));
    }
    free(object);
}

void image_begin(const host_thread *self, loop_image *image, uint64_t most_bytes)
{
    if (!image->is_sealed || image->is_broken || image->size_bytes > 2 * image->live_bytes + SPARE_BYTES) {
        VECTOR_EACH (object, &image->objects)
            forget(self, image, *object);
        image->objects.count = 0;
        image->size_bytes = GRANULE;
    }
    image->run++;
    image->most_bytes = most_bytes;
    image->is_sealed = image->is_broken = image->needs_restart = false;
    image->unfilled.count = image->residents.count = image->unused.count = 0;
    image->synchronising = NULL;
    image->live_bytes = 0;
}

void image_end(const host_thread *self, loop_image *image)
{
    numbering_release(self, &image->kept);
}

static situ_status note_unsent(const host_thread *self, loop_image *image, uint64_t first, uint64_t end)
{
    byte_range *last =
        image->unsent.count ? &image->unsent.items[image->unsent.count - 1] : &(byte_range){UINT64_MAX, 0};
    if (first >= last->address && first <= last->address + last->size_bytes + MERGED_GAP_BYTES) {
        last->size_bytes = end - last->address > last->size_bytes ? end - last->address : last->size_bytes;
        return SITU_OK;
    }
    return vector_push(&image->unsent, (byte_range){first, end - first}) ? SITU_OK
                                                                         : situ_fail_memory(self->error);
}

static situ_status put(const host_thread *self, loop_image *image, uint64_t offset, const void *from,
                       size_t size_bytes)
{
    uint8_t *to = image->bytes.items + offset;
    if (memcmp(to, from, size_bytes) == 0)
        return SITU_OK;
    SITU_TRY(note_unsent(self, image, offset & -(uint64_t)GRANULE, round_to_words(offset + size_bytes)));
    memcpy(to, from, size_bytes);
    return SITU_OK;
}

static situ_status put_elements(const host_thread *self, loop_image *image, uint64_t offset,
                                const uint8_t *from, size_t size_bytes)
{
    for (size_t block = 0; block < size_bytes; block += COMPARED_BYTES) {
        size_t end = size_bytes - block < COMPARED_BYTES ? size_bytes : block + COMPARED_BYTES;
        if (memcmp(image->bytes.items + offset + block, from + block, end - block) == 0)
            continue;
        for (size_t at = block; at < end; at += GRANULE)
            SITU_TRY(put(self, image, offset + at, from + at, end - at < GRANULE ? end - at : GRANULE));
    }
    return SITU_OK;
}

static situ_status put_header(const host_thread *self, loop_image *image, uint64_t offset, uint16_t class,
                              uint16_t flags, uint32_t length)
{
    uint32_t words[] = {class | (uint32_t)flags << 8 * VM_FLAGS_OFFSET, length};
    return put(self, image, offset, words, sizeof words);
}

/* The room may hold anything, from an earlier use. */
static situ_status make_room(const host_thread *self, loop_image *image, image_object *object,
                             uint64_t size_bytes)
{
    uint64_t end = image->size_bytes + size_bytes;
    if (end > image->most_bytes)
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "the objects that it uses take more than %" PRIu64 " MB", image->most_bytes >> 20);
    if (!vector_reserve(&image->bytes, end) || !vector_reserve(&image->objects, image->objects.count + 1))
        return situ_fail_memory(self->error);
    if (end > image->bytes.count) {
        memset(image->bytes.items + image->bytes.count, 0, end - image->bytes.count);
        image->bytes.count = end;
    }
    object->offset = (uint32_t)image->size_bytes;
    object->size_bytes = (uint32_t)size_bytes;
    image->size_bytes = end;
    image->objects.items[image->objects.count++] = object;
    return SITU_OK;
}

static situ_status describe(const host_thread *self, const loop_image *image, jobject host, image_object *out)
{
    JNIEnv *env = self->env;
    uint64_t handle;
    SITU_TRY(proxies_handle(self, host, &handle));
    if (handle)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it uses a remote object");
    SITU_TRY(layout_of_object(self, host, &out->shape));
    if (out->shape->form == CROSS_ARRAY)
        out->length = (uint32_t)(*env)->GetArrayLength(env, host);
    else if ((*env)->IsInstanceOf(env, host, image->resident_class))
        out->role = IMAGE_RESIDENT;
    else if (image_stays_on_host(out->shape))
        out->role = IMAGE_STAND_IN;
    if (out->shape->form != CROSS_MIRROR)
        return SITU_OK;
    java_class *mirrored;
    SITU_TRY(jvm_class_of(self->session->host, host, &mirrored, self->error));
    out->length = mirrored->number;
    return SITU_OK;
}

static situ_status create(const host_thread *self, loop_image *image, jobject host, uint32_t hash,
                          image_object **out)
{
    image_object described = {.hash = hash};
    SITU_TRY(describe(self, image, host, &described));
    image_object *made = malloc(sizeof *made);
    if (!made)
        return situ_fail_memory(self->error);
    *made = described;
    made->host = (*self->env)->NewWeakGlobalRef(self->env, host);
    situ_status status =
        made->host && index_add(&image->by_hash, hash, made)
            ? make_room(self, image, made, layout_object_bytes(made->shape->class, made->length) + GRANULE)
            : situ_fail_memory(self->error);
    if (status != SITU_OK)
        forget(self, image, made);
    *out = status == SITU_OK ? made : NULL;
    return status;
}

situ_status image_ask_for_restart(const host_thread *self, loop_image *image)
{
    image->needs_restart = true;
    return situ_fail(self->error, SITU_UNSUPPORTED, "it keeps reaching more of the host's objects");
}

static vm_ref reference_to(const loop_image *image, const image_object *object)
{
    return (vm_ref)((image->state_address + object->offset) >> VM_CPU_REF_SHIFT);
}

static situ_status reach(const host_thread *self, loop_image *image, image_object *object,
                         const image_object *holder)
{
    if (object->run == image->run) {
        object->referrer_count++;
        return SITU_OK;
    }
    if (object->run && image->is_sealed)
        return image_ask_for_restart(self, image);
    object->run = image->run;
    object->referrer_count = 1;
    object->holder = holder;
    image->live_bytes += object->size_bytes;
    if (!vector_push(&image->unfilled, object) ||
        (object->role == IMAGE_RESIDENT && !vector_push(&image->residents, object)))
        return situ_fail_memory(self->error);
    return object->host ? numbering_append(self, &image->kept, object->host) : SITU_OK;
}

static situ_status follow(const host_thread *self, loop_image *image, jobject host,
                          const image_object *holder, vm_ref *out)
{
    *out = 0;
    if (!host)
        return SITU_OK;
    uint32_t hash = (uint32_t)jvm_identity_hash(self->session->host, host);
    size_t skipped = 0;
    image_object *object = index_next(&image->by_hash, hash, &skipped);
    while (object && !(*self->env)->IsSameObject(self->env, object->host, host))
        object = index_next(&image->by_hash, hash, &skipped);
    if (!object)
        SITU_TRY(create(self, image, host, hash, &object));
    *out = reference_to(image, object);
    return reach(self, image, object, holder);
}

/* Takes the local reference. */
static situ_status link_to(const host_thread *self, loop_image *image, const image_object *holder,
                           size_t offset, jobject target)
{
    vm_ref copy;
    situ_status status = follow(self, image, target, holder, &copy);
    host_thread_drop(self, target);
    SITU_TRY(status);
    return put(self, image, holder->offset + offset, &copy, sizeof copy);
}

static situ_status fill_array(const host_thread *self, loop_image *image, const image_object *object,
                              jarray host)
{
    JNIEnv *env = self->env;
    java_kind kind = object->shape->class->component->kind;
    if (kind == JAVA_REFERENCE) {
        for (size_t i = 0; i < object->length; i++)
            SITU_TRY(link_to(self, image, object, VM_ELEMENTS_OFFSET + i * sizeof(vm_ref),
                             (*env)->GetObjectArrayElement(env, host, (jsize)i)));
        return SITU_OK;
    }
    void *elements = (*env)->GetPrimitiveArrayCritical(env, host, NULL);
    if (!elements)
        return situ_fail_memory(self->error);
    situ_status status = put_elements(self, image, object->offset + VM_ELEMENTS_OFFSET, elements,
                                      (size_t)object->length << java_kind_shift(kind));
    (*env)->ReleasePrimitiveArrayCritical(env, host, elements, JNI_ABORT);
    return status;
}

static situ_status note_unused(const host_thread *self, loop_image *image, const java_field *field)
{
    VECTOR_EACH (known, &image->unused)
        if (*known == field)
            return SITU_OK;
    return vector_push(&image->unused, field) ? SITU_OK : situ_fail_memory(self->error);
}

static bool is_cloneable(const java_class *class)
{
    for (size_t i = 0; class && i < class->interface_count; i++)
        if (java_is_platform_class(class->interfaces[i], "java/lang/Cloneable") ||
            is_cloneable(class->interfaces[i]))
            return true;
    return class && is_cloneable(class->super);
}

/* The JDK reaches some of its fields by their offsets, and a clone has all of them. */
static bool is_out_of_reach(const java_class *class, const java_field *field)
{
    const java_class *owner = field->owner;
    return !field->is_used_on_devices && !owner->is_hidden &&
           (!owner->is_platform || jdk_facts_of(owner->name, NULL).names_its_fields) && !is_cloneable(class);
}

static situ_status fill_slot(const host_thread *self, loop_image *image, const image_object *object,
                             jobject host, const layout_field *slot)
{
    const java_field *field = slot->field;
    uint64_t bits = 0;
    if (slot->role == FIELD_BACKTRACE) /* Any object, so that the host is asked for the frames. */
        bits = reference_to(image, object);
    else if (slot->role == FIELD_DEPTH)
        bits = 0;
    else if (field->kind != JAVA_REFERENCE)
        bits = bridge_get_field(self->env, host, slot->id, field->kind);
    else if (is_out_of_reach(object->shape->class, field))
        SITU_TRY(note_unused(self, image, field));
    else
        return link_to(self, image, object, field->offset,
                       (*self->env)->GetObjectField(self->env, host, slot->id));
    return put(self, image, object->offset + field->offset, &bits, (size_t)1 << java_kind_shift(field->kind));
}

static situ_status fill_instance(const host_thread *self, loop_image *image, const image_object *object,
                                 jobject host)
{
    layout *shape = object->shape;
    SITU_TRY(layout_prepare_fields(self, shape));
    for (size_t i = 0; i < shape->slot_count; i++)
        SITU_TRY(fill_slot(self, image, object, host, &shape->slots[i]));
    return SITU_OK;
}

/* Code that used a field of an object that is tied to the host would find nothing in it. */
static situ_status check_fields_unused(const host_thread *self, loop_image *image, const java_class *class)
{
    for (const java_class *owner = class; owner; owner = owner->super) {
        for (const java_field *field = owner->fields; field < owner->fields + owner->field_count; field++) {
            if (field->access & JAVA_STATIC)
                continue;
            if (field->is_used_on_devices)
                return situ_fail(self->error, SITU_UNSUPPORTED, "it uses a %s, which is tied to the host",
                                 class_name_of(class).text);
            SITU_TRY(note_unused(self, image, field));
        }
    }
    return SITU_OK;
}

static situ_status fill_empty(const host_thread *self, loop_image *image, const image_object *object)
{
    for (size_t at = GRANULE; at + GRANULE < object->size_bytes; at += GRANULE)
        SITU_TRY(put(self, image, object->offset + at, &(uint64_t){0}, GRANULE));
    bool is_tied = object->role == IMAGE_STAND_IN && object->shape->form == CROSS_BOUND;
    return is_tied ? check_fields_unused(self, image, object->shape->class) : SITU_OK;
}

static situ_status fill_cell(const host_thread *self, loop_image *image, const image_object *cell)
{
    jvalue value = {0};
    SITU_TRY(put_header(self, image, cell->offset, cell->shape->class->number, 0, 1));
    SITU_TRY(jvm_read_static(self->env, cell->field, &value, self->error));
    if (cell->field->kind == JAVA_REFERENCE)
        return link_to(self, image, cell, VM_ELEMENTS_OFFSET, value.l);
    return put(self, image, cell->offset + VM_ELEMENTS_OFFSET, &value,
               (size_t)1 << java_kind_shift(cell->field->kind));
}

static situ_status fill(const host_thread *self, loop_image *image, const image_object *object)
{
    if (object->role == IMAGE_CELL)
        return fill_cell(self, image, object);
    if (object->shape->synchronises)
        image->synchronising = object->shape->class;
    bool has_fields = object->role == IMAGE_COPY && object->shape->form != CROSS_ARRAY;
    uint32_t words[] = {object->shape->class->number | VM_FLAG_HASH_FOLLOWS << 8 * VM_FLAGS_OFFSET,
                        object->length};
    SITU_TRY(put(self, image, object->offset, words, has_fields ? VM_FIELDS_OFFSET : sizeof words));
    jobject host = (*self->env)->NewLocalRef(self->env, object->host);
    situ_status status = object->role != IMAGE_COPY ? fill_empty(self, image, object)
                         : has_fields               ? fill_instance(self, image, object, host)
                                                    : fill_array(self, image, object, host);
    host_thread_drop(self, host);
    SITU_TRY(status);
    SITU_TRY(
        put(self, image, object->offset + object->size_bytes - GRANULE, &object->hash, sizeof object->hash));
    return layout_announce(self, object->shape);
}

/* An image with objects that are half filled serves no later run. */
static situ_status complete(const host_thread *self, loop_image *image, situ_status status)
{
    for (size_t i = 0; status == SITU_OK && i < image->unfilled.count; i++)
        status = fill(self, image, image->unfilled.items[i]);
    image->unfilled.count = 0;
    image->is_broken |= status != SITU_OK;
    return status;
}

situ_status image_add(const host_thread *self, loop_image *image, jobject root, vm_ref *out)
{
    return complete(self, image, follow(self, image, root, NULL, out));
}

static situ_status create_cell(const host_thread *self, loop_image *image, const java_field *field,
                               image_object **out)
{
    uint32_t class = field->kind == JAVA_REFERENCE ? VM_CLASS_OBJECT_ARRAY : VM_CLASS_LONG_ARRAY;
    image_object cell = {.field = field, .role = IMAGE_CELL, .length = 1};
    SITU_TRY(layout_of_class(self, java_class_numbered(self->session->world, class), &cell.shape));
    image_object *made = malloc(sizeof *made);
    if (!made)
        return situ_fail_memory(self->error);
    *made = cell;
    situ_status status = table_put(&image->cells, (const void *)&field, sizeof(java_field *), made)
                             ? make_room(self, image, made, 2 * GRANULE)
                             : situ_fail_memory(self->error);
    if (status != SITU_OK)
        forget(self, image, made);
    *out = status == SITU_OK ? made : NULL;
    return status;
}

situ_status image_add_cell(const host_thread *self, loop_image *image, const java_field *field, vm_ref *out)
{
    image_object *cell = table_get(&image->cells, (const void *)&field, sizeof(java_field *));
    if (!cell)
        SITU_TRY(create_cell(self, image, field, &cell));
    *out = reference_to(image, cell);
    return complete(self, image, reach(self, image, cell, NULL));
}

static bool is_kept(const host_thread *self, const loop_image *image, const image_object *object)
{
    const java_class *component = object->shape->class->component;
    return object->run == image->run || (object->host && component && component->kind != JAVA_REFERENCE &&
                                         !(*self->env)->IsSameObject(self->env, object->host, NULL));
}

situ_status image_seal(const host_thread *self, loop_image *image)
{
    situ_status status = SITU_OK;
    size_t kept = 0;
    VECTOR_EACH (each, &image->objects) {
        image_object *object = *each;
        if (is_kept(self, image, object)) {
            image->objects.items[kept++] = object;
            continue;
        }
        if (status == SITU_OK)
            status = put_header(self, image, object->offset, VM_CLASS_LONG_ARRAY, 0,
                                object->size_bytes / GRANULE - 1);
        forget(self, image, object);
    }
    image->objects.count = kept;
    image->is_sealed = status == SITU_OK;
    return status;
}

situ_status image_set_view(const host_thread *self, loop_image *image, const image_object *resident,
                           uint32_t view)
{
    const java_field *field = java_find_field(resident->shape->class, "view", "I");
    return put(self, image, resident->offset + field->offset, &view, sizeof view);
}

void image_distrust(loop_image *image)
{
    image->is_broken = true;
    image->unsent.count = 0;
    if (vector_reserve(&image->unsent, 1))
        image->unsent.items[image->unsent.count++] = (byte_range){0, image->bytes.count};
}

uint64_t image_unsent_bytes(const loop_image *image)
{
    uint64_t total = 0;
    VECTOR_EACH (range, &image->unsent)
        total += range->size_bytes;
    return total;
}

static situ_status scatter(const host_thread *self, loop_image *image)
{
    uint8_t *data = malloc(image_unsent_bytes(image)), *end = data;
    byte_range *ranges = malloc(image->unsent.count * sizeof *ranges);
    for (size_t i = 0; data && ranges && i < image->unsent.count; i++) {
        byte_range range = image->unsent.items[i];
        end = mempcpy(end, image->bytes.items + range.address, range.size_bytes);
        ranges[i] = (byte_range){image->base_address + range.address, range.size_bytes};
    }
    situ_status status = data && ranges ? device_scatter(self->session->devices, image->worker, ranges,
                                                         image->unsent.count, data, self->error)
                                        : situ_fail_memory(self->error);
    free(data);
    free(ranges);
    return status;
}

situ_status image_send(const host_thread *self, loop_image *image)
{
    if (image->is_broken)
        return situ_fail(self->error, SITU_UNSUPPORTED, "some of its objects cannot travel");
    SITU_TRY(put(self, image, 0, &image->size_bytes, sizeof image->size_bytes));
    if (image->unsent.count)
        SITU_TRY(scatter(self, image));
    image->unsent.count = 0;
    return SITU_OK;
}

bool image_lacks_field(const loop_image *image)
{
    VECTOR_EACH (field, &image->unused)
        if ((*field)->is_used_on_devices)
            return true;
    return false;
}

image_object *image_object_at(const loop_image *image, uint64_t offset)
{
    size_t first = 0;
    for (size_t end = image->objects.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (image->objects.items[middle]->offset <= offset)
            first = middle + 1;
        else
            end = middle;
    }
    image_object *found = first ? image->objects.items[first - 1] : NULL;
    return found && offset - found->offset < found->size_bytes ? found : NULL;
}
