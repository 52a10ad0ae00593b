/*
 * A static final reference never changes, so its object becomes a constant of the device at first use. A
 * static field that may change gets a cell on each device that uses it: a long[1] on the heap, which device
 * code reads and writes in place of the field.
 *
 * Before each call, and after each static initialiser, the host compares every such field with what it held
 * at the last look, and sends only those that changed. A value that holds arrays can change while the
 * reference stays, so it is packed again and compared by a hash of its bytes. Nothing comes back: what a
 * device writes stays in its own cell until the host's value next changes, and the program is warned.
 *
 * If a new value cannot cross, the device is told to forget where the cell is. It asks again when it next
 * reads the field, so only a call that reads it fails.
 */
#include "runtime/requests/statics.h"

#include <xxhash.h>

#include "bytecode/classfile/statics.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/exchange.h"
#include "runtime/core/unlocked_call.h"
#include "runtime/marshal/constants.h"
#include "runtime/marshal/pack.h"

typedef struct static_cell {
    java_field *field;
    jfieldID id;
    vm_ref array;
    bool is_sent;
    bool is_written; /* by the device */
    /* What the host had when it last looked. */
    uint64_t bits;  /* a primitive, or a hash of the copy of an object */
    jobject object; /* global */
    bool holds_arrays;
} static_cell;

situ_status statics_initialize(const host_thread *self, remote *const *devices, size_t count,
                               java_class *class)
{
    if (!java_needs_initialization(class))
        return SITU_OK;
    unlocked_call call;
    SITU_TRY(unlocked_call_begin(self, &call, jvm_class_handle(class)));
    situ_status status = jvm_initialize(self->env, class, self->error);
    unlocked_call_end(self, &call);
    /* Even one that fails may have written other classes' fields. */
    jthrowable failure = status == SITU_OK ? NULL : bridge_take_failure(self->env, self->error);
    for (size_t i = 0; i < count; i++)
        SITU_TRY(statics_refresh(self, devices[i]));
    return status == SITU_OK ? SITU_OK : bridge_throw(self->env, failure, self->error);
}

static situ_status name_field(const host_thread *self, const java_field *field, situ_status status)
{
    if (status == SITU_OK)
        return SITU_OK;
    situ_error_prefix(self->error, "the static field %s.%s", class_name_of(field->owner).text, field->name);
    return status;
}

situ_status statics_final_value(const host_thread *self, remote *device, const java_field *field, vm_ref *out)
{
    jvalue value;
    SITU_TRY(statics_initialize(self, &device, 1, field->owner));
    SITU_TRY(constants_note_singletons(self, field->owner));
    SITU_TRY(jvm_read_static(self->env, field, &value, self->error));
    return name_field(self, field, pack_constant(self, device, value.l, out));
}

static situ_status store(const host_thread *self, const remote *device, static_cell *cell, uint64_t bits)
{
    SITU_TRY(remote_write(self, device, remote_address(self, cell->array) + VM_ELEMENTS_OFFSET, &bits,
                          sizeof bits));
    cell->is_sent = true;
    return SITU_OK;
}

static situ_status send_packed(packer *packing, static_cell *cell, jobject object, bool is_same)
{
    const host_thread *self = packing->self;
    heap_image *image = packing->image;
    heap_image_ref copy;
    SITU_TRY(pack(packing, object, &copy));
    uint64_t hash = XXH3_64bits(image->bytes.items, image->bytes.count);
    if (is_same && hash == cell->bits)
        return SITU_OK;
    SITU_TRY(heap_image_place(self, image));
    cell->bits = hash;
    cell->holds_arrays = image->arrays.count > 0;
    return store(self, image->device, cell, heap_image_resolve(image, copy));
}

static situ_status send_object(const host_thread *self, remote *device, static_cell *cell, jobject object)
{
    JNIEnv *env = self->env;
    bool is_same = cell->is_sent && (*env)->IsSameObject(env, object, cell->object);
    if (is_same && !cell->holds_arrays)
        return SITU_OK;
    /* The JDK's own fields are caches and settings, which any copy serves for. */
    heap_image image = {.device = device};
    packer packing = {
        .self = self, .image = &image, .mode = cell->field->owner->is_platform ? PACK_GRAPH : PACK_VALUES};
    situ_status status = send_packed(&packing, cell, object, is_same);
    packer_release(&packing);
    heap_image_release(self, &image);
    /* A device that writes the field has a value of its own. */
    if (status == SITU_INVALID && cell->is_written) {
        cell->is_sent = true;
        cell->holds_arrays = false;
        status = SITU_OK;
    }
    SITU_TRY(name_field(self, cell->field, status));
    (*env)->DeleteGlobalRef(env, cell->object);
    return bridge_keep(env, object, &cell->object, self->error);
}

static situ_status refresh(const host_thread *self, remote *device, static_cell *cell)
{
    const java_field *field = cell->field;
    jvalue value = jvm_static_value(self->env, field, cell->id);
    if (field->kind == JAVA_REFERENCE) {
        situ_status status = send_object(self, device, cell, value.l);
        host_thread_drop(self, value.l);
        return status;
    }
    uint64_t bits = bridge_bits(field->kind, (uint64_t)value.j);
    if (cell->is_sent && bits == cell->bits)
        return SITU_OK;
    cell->bits = bits;
    return store(self, device, cell, bits);
}

/* The device will ask for the field again, so only code that reads it meets the failure. */
static situ_status withdraw(const host_thread *self, remote *device, static_cell *cell)
{
    java_question read = {.kind = QUESTION_STATIC_READ, .field = cell->field};
    uint16_t number;
    (*self->env)->ExceptionClear(self->env);
    SITU_TRY(java_question_number(self->session->world, &read, &number, self->error));
    exchange_order(device, VM_ORDER_FORGET, 0, &(uint32_t){VM_KEY(0, number)}, 1);
    SITU_TRY(exchange_run(self, &device, 1));
    cell->is_sent = false;
    return SITU_OK;
}

situ_status statics_refresh(const host_thread *self, remote *device)
{
    VECTOR_EACH (cell, &device->static_cells)
        if ((*cell)->is_sent && refresh(self, device, *cell) != SITU_OK)
            SITU_TRY(withdraw(self, device, *cell));
    return SITU_OK;
}

static situ_status place_cell(const host_thread *self, heap_image *image, static_cell *cell)
{
    size_t offset;
    SITU_TRY(statics_initialize(self, &image->device, 1, cell->field->owner));
    SITU_TRY(jvm_field_id(self->env, cell->field, &cell->id, self->error));
    SITU_TRY(heap_image_add(self, image, java_class_numbered(self->session->world, VM_CLASS_LONG_ARRAY), 1,
                            &offset));
    SITU_TRY(heap_image_place(self, image));
    cell->array = image->base;
    return vector_push(&image->device->static_cells, cell) ? SITU_OK : situ_fail_memory(self->error);
}

static situ_status find_cell(const host_thread *self, remote *device, java_field *field, static_cell **out)
{
    VECTOR_EACH (cell, &device->static_cells)
        if ((*cell)->field == field) {
            *out = *cell;
            return SITU_OK;
        }
    *out = ARENA_NEW(&self->session->memory, static_cell, 1);
    if (!*out)
        return situ_fail_memory(self->error);
    (*out)->field = field;
    heap_image image = {.device = device};
    situ_status status = place_cell(self, &image, *out);
    heap_image_release(self, &image);
    return status;
}

situ_status statics_cell(const host_thread *self, remote *device, java_field *field, bool for_writing,
                         vm_ref *out)
{
    static_cell *cell;
    SITU_TRY(find_cell(self, device, field, &cell));
    cell->is_written |= for_writing;
    if (!cell->is_sent)
        SITU_TRY(refresh(self, device, cell));
    if (for_writing && !field->owner->is_platform)
        session_warn(self->session,
                     "a device writes the static field %s.%s; the new value stays on that device",
                     class_name_of(field->owner).text, field->name);
    *out = cell->array;
    return SITU_OK;
}

situ_status statics_list(const host_thread *self, remote *device, reference_list *objects)
{
    VECTOR_EACH (cell, &device->static_cells) {
        uint64_t held = 0;
        if ((*cell)->field->kind == JAVA_REFERENCE)
            SITU_TRY(remote_read(self, device, remote_address(self, (*cell)->array) + VM_ELEMENTS_OFFSET,
                                 &held, sizeof held));
        if (!vector_push(objects, (*cell)->array) || ((vm_ref)held && !vector_push(objects, (vm_ref)held)))
            return situ_fail_memory(self->error);
    }
    return SITU_OK;
}
