#include "runtime/sharing/cells.h"

#include "bytecode/classfile/world.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/unpack.h"
#include "runtime/sharing/conflict.h"

situ_status cells_name_field(const host_thread *self, const java_field *field, situ_status status)
{
    if (status != SITU_OK)
        situ_error_prefix(self->error, "the static field %s.%s", class_name_of(field->owner).text,
                          field->name);
    return status;
}

static situ_status place(const host_thread *self, heap_image *image, static_cell *cell)
{
    size_t offset;
    SITU_TRY(jvm_field_id(self->env, cell->field, &cell->id, self->error));
    SITU_TRY(heap_image_add(self, image, java_class_numbered(self->session->world, VM_CLASS_LONG_ARRAY), 1,
                            &offset));
    SITU_TRY(heap_image_place(self, image));
    cell->array = image->base;
    return vector_push(&image->device->static_cells, cell) ? SITU_OK : situ_fail_memory(self->error);
}

situ_status cells_find(const host_thread *self, remote *device, const java_field *field, static_cell **out)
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
    situ_status status = place(self, &image, *out);
    heap_image_release(self, &image);
    return status;
}

static uint64_t address_of(const host_thread *self, const static_cell *cell)
{
    return remote_address(self, cell->array) + VM_ELEMENTS_OFFSET;
}

static bool is_as_agreed(const host_thread *self, const static_cell *cell, jvalue value)
{
    if (cell->field->kind == JAVA_REFERENCE)
        return (*self->env)->IsSameObject(self->env, value.l, cell->object);
    return bridge_bits(cell->field->kind, (uint64_t)value.j) == cell->bits;
}

static situ_status agree(const host_thread *self, static_cell *cell, uint64_t bits, jvalue value)
{
    cell->bits = bits;
    if (cell->field->kind != JAVA_REFERENCE)
        return SITU_OK;
    (*self->env)->DeleteGlobalRef(self->env, cell->object);
    return bridge_keep(self->env, value.l, &cell->object, self->error);
}

static void drop_value(const host_thread *self, const static_cell *cell, jvalue value)
{
    if (cell->field->kind == JAVA_REFERENCE)
        host_thread_drop(self, value.l);
}

static situ_status send(const host_thread *self, remote *device, static_cell *cell, jvalue value)
{
    const java_field *field = cell->field;
    uint64_t bits = bridge_bits(field->kind, (uint64_t)value.j);
    if (field->kind == JAVA_REFERENCE) {
        vm_ref copy;
        SITU_TRY(pack_and_place(self, device, field->owner->is_platform ? PACK_FROZEN : PACK_SHARED, value.l,
                                &copy));
        bits = copy;
    }
    SITU_TRY(remote_write(self, device, address_of(self, cell), &bits, sizeof bits));
    cell->is_sent = true;
    return agree(self, cell, bits, value);
}

situ_status cells_push(const host_thread *self, remote *device, static_cell *cell)
{
    jvalue value = jvm_static_value(self->env, cell->field, cell->id);
    situ_status status =
        cell->is_sent && is_as_agreed(self, cell, value) ? SITU_OK : send(self, device, cell, value);
    drop_value(self, cell, value);
    return cells_name_field(self, cell->field, status);
}

static situ_status read_cell(const host_thread *self, const remote *device, const static_cell *cell,
                             uint64_t *out)
{
    SITU_TRY(remote_read(self, device, address_of(self, cell), out, sizeof *out));
    *out = bridge_bits(cell->field->kind, *out);
    return SITU_OK;
}

static situ_status receive(const host_thread *self, remote *device, static_cell *cell, uint64_t bits)
{
    const java_field *field = cell->field;
    jvalue value = {.j = (jlong)bits};
    if (field->kind == JAVA_REFERENCE) {
        SITU_TRY(unpack_one(self, device, (vm_ref)bits, UNPACK_SHARED, &value.l));
        SITU_TRY(unpack_check_type(self, value.l, field));
    }
    jvalue held = jvm_static_value(self->env, field, cell->id);
    bool is_conflict = !is_as_agreed(self, cell, held);
    if (!is_conflict)
        jvm_set_static(self->env, field, cell->id, value);
    SITU_TRY(agree(self, cell, bits, value));
    is_conflict &= field->kind == JAVA_REFERENCE ? !conflict_is_harmless(self, held.l, value.l)
                                                 : !conflict_is_harmless_if_equal(field->kind);
    drop_value(self, cell, held);
    drop_value(self, cell, value);
    return is_conflict ? conflict_fail(self, device, "it") : SITU_OK;
}

situ_status cells_pull(const host_thread *self, remote *device, static_cell *cell)
{
    uint64_t bits;
    if (!cell->is_sent)
        return SITU_OK;
    SITU_TRY(read_cell(self, device, cell, &bits));
    situ_status status = bits == cell->bits ? SITU_OK : receive(self, device, cell, bits);
    /* A value that cannot cross fails this call, and must not fail the next. */
    if (status != SITU_OK)
        SITU_TRY(remote_write(self, device, address_of(self, cell), &cell->bits, sizeof cell->bits));
    return cells_name_field(self, cell->field, status);
}

situ_status cells_list(const host_thread *self, remote *device, reference_list *objects)
{
    VECTOR_EACH (cell, &device->static_cells) {
        uint64_t held = 0;
        if ((*cell)->field->kind == JAVA_REFERENCE)
            SITU_TRY(read_cell(self, device, *cell, &held));
        if (!vector_push(objects, (*cell)->array) || (held && !vector_push(objects, (vm_ref)held)))
            return situ_fail_memory(self->error);
    }
    return SITU_OK;
}
