#include "objects/field.h"

#include <string.h>

#include "objects/exchange.h"
#include "objects/member.h"
#include "objects/pack.h"
#include "objects/snapshots.h"
#include "objects/unpack.h"

typedef struct {
    const java_field *field;
    remote *device;
    uint64_t address; /* of the 8 bytes that hold the field */
    size_t offset;    /* within them */
} field_place;

/* Acquires the device. */
static situ_status locate(const actor *self, jint number, uint64_t handle, field_place *place)
{
    java_class *class;
    SITU_TRY(member_field(self, number, &place->field));
    SITU_TRY(layout_class_numbered(self, handle_class(handle), &class));
    if (!java_is_subtype(class, place->field->owner))
        return situ_fail(self->error, SITU_INVALID, "a %s has no field %s", layout_name(class).text,
                         place->field->name);
    place->offset = place->field->offset % sizeof(uint64_t);
    place->address = remote_address(self, (vm_ref)handle) + place->field->offset - place->offset;
    SITU_TRY(remote_numbered(self, handle_device(handle), &place->device));
    return exchange_begin(self, &place->device, 1);
}

static situ_status release(const actor *self, const field_place *place, situ_status status)
{
    remote_release(self, &place->device, 1);
    if (status != SITU_OK)
        situ_error_prefix(self->error, "the field %s.%s", layout_name(place->field->owner).text,
                          place->field->name);
    return status;
}

static situ_status warn_if_array(const actor *self, const java_field *field, jobject value)
{
    return value && field->descriptor[0] == '[' ? snapshots_warn_of_field(self, field) : SITU_OK;
}

static situ_status load(const actor *self, const field_place *place, jvalue *out)
{
    const java_field *field = place->field;
    uint64_t word;
    SITU_TRY(remote_read(self, place->device, place->address, &word, sizeof word));
    uint64_t bits = bridge_bits(field->kind, word >> 8 * place->offset);
    if (field->kind != JAVA_REFERENCE) {
        out->j = (jlong)bits;
        return SITU_OK;
    }
    SITU_TRY(unpack_one(self, place->device, (vm_ref)bits, UNPACK_VALUES, &out->l));
    return warn_if_array(self, field, out->l);
}

static situ_status store(const actor *self, const field_place *place, jvalue value)
{
    java_kind kind = place->field->kind;
    if (kind == JAVA_REFERENCE) {
        vm_ref copy;
        SITU_TRY(pack_and_place(self, place->device, PACK_VALUES, value.l, &copy));
        SITU_TRY(warn_if_array(self, place->field, value.l));
        value.j = copy;
    }
    uint8_t word[sizeof(uint64_t)];
    size_t size_bytes = (size_t)1 << java_kind_shift(kind);
    if (size_bytes < sizeof word)
        SITU_TRY(remote_read(self, place->device, place->address, word, sizeof word));
    memcpy(word + place->offset, &value, size_bytes);
    return remote_write(self, place->device, place->address, word, sizeof word);
}

situ_status field_get(const actor *self, jint field, uint64_t handle, jvalue *out)
{
    field_place place;
    SITU_TRY(locate(self, field, handle, &place));
    return release(self, &place, load(self, &place, out));
}

situ_status field_set(const actor *self, jint field, uint64_t handle, jvalue value)
{
    field_place place;
    SITU_TRY(locate(self, field, handle, &place));
    return release(self, &place, store(self, &place, value));
}
