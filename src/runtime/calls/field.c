/*
 * A field is read or written in the device's memory, with no launch: its address is the object's plus the
 * field's offset. The bytes go through the device's field cache. A reference that is read becomes a proxy or
 * a copy, as a call's result would; one that is written is packed as an argument would be. Copies move
 * without the cache, so its pending writes are completed first.
 *
 * A proxy that has been promoted (marshal/promotion.h) has the true values in its own fields.
 */
#include "runtime/calls/field.h"

#include "bytecode/classfile/members.h"
#include "runtime/calls/field_cache.h"
#include "runtime/calls/member.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/proxies.h"
#include "runtime/marshal/unpack.h"

typedef struct {
    const java_field *field;
    remote *device;
    uint64_t address;
    const watch *promoted;
} field_place;

/* Acquires the device. */
static situ_status locate(const host_thread *self, jint number, uint64_t handle, field_place *place)
{
    java_class *class;
    SITU_TRY(member_field(self, number, &place->field));
    SITU_TRY(layout_class_numbered(self, handle_class(handle), &class));
    if (!java_is_subtype(class, place->field->owner))
        return situ_fail(self->error, SITU_INVALID, "a %s has no field %s", class_name_of(class).text,
                         place->field->name);
    place->address = remote_address(self, (vm_ref)handle) + place->field->offset;
    SITU_TRY(remote_numbered(self, handle_device(handle), &place->device));
    SITU_TRY(remote_acquire_for_fields(self, place->device));
    const replica *own = replicas_at(place->device, (vm_ref)handle);
    place->promoted = own ? own->watched : NULL;
    return SITU_OK;
}

static situ_status release(const host_thread *self, const field_place *place, situ_status status)
{
    remote_release(self, &place->device, 1);
    if (status != SITU_OK)
        situ_error_prefix(self->error, "the field %s.%s", class_name_of(place->field->owner).text,
                          place->field->name);
    return status;
}

static situ_status access_field(const host_thread *self, const field_place *place, bool is_write, void *bits)
{
    return field_cache_access(
        self, place->device,
        &(field_access){.is_write = is_write,
                        .is_strict = place->field->access & JAVA_VOLATILE,
                        .address = place->address,
                        .data = bits,
                        .size_bytes = (size_t)1 << java_kind_shift(place->field->kind)});
}

/* An object that stays there needs only its class, so a walk over such objects keeps to the cache. */
static situ_status bring(const host_thread *self, remote *device, vm_ref object, jobject *out)
{
    *out = object ? proxies_find(self, device, object) : NULL;
    if (object && !*out)
        *out = replicas_original(self, device, object);
    if (*out || !object)
        return SITU_OK;
    struct {
        uint16_t class, flags;
    } header;
    java_class *class;
    layout *shape;
    SITU_TRY(field_cache_access(self, device,
                                &(field_access){.address = remote_address(self, object) + VM_CLASS_OFFSET,
                                                .data = &header,
                                                .size_bytes = sizeof header}));
    SITU_TRY(layout_class_numbered(self, header.class, &class));
    SITU_TRY(layout_of_class(self, class, &shape));
    if (shape->form == CROSS_OBJECT && !(header.flags & VM_FLAG_HASH_FOLLOWS))
        return proxies_create(self, device, object, class, remote_identity_hash(self, device, object), out);
    SITU_TRY(field_cache_drain(self, device));
    return unpack_one(self, device, object, UNPACK_VALUES, out);
}

static situ_status load(const host_thread *self, const field_place *place, jvalue *out)
{
    const java_field *field = place->field;
    uint64_t bits = 0;
    SITU_TRY(access_field(self, place, false, &bits));
    if (field->kind != JAVA_REFERENCE) {
        out->j = (jlong)bridge_bits(field->kind, bits);
        return SITU_OK;
    }
    return bring(self, place->device, (vm_ref)bits, &out->l);
}

/* A copy is written round the cache, and room for it may take a collection, which must see every write. */
static situ_status send(const host_thread *self, remote *device, jobject value, vm_ref *out)
{
    uint64_t handle = 0;
    if (value)
        SITU_TRY(proxies_handle(self, value, &handle));
    *out = (vm_ref)handle;
    if (!value || (handle && handle_device(handle) == device->number))
        return SITU_OK;
    SITU_TRY(remote_flush_fields(self, device));
    return pack_and_place(self, device, PACK_VALUES, value, out);
}

static situ_status store(const host_thread *self, const field_place *place, jvalue value)
{
    if (place->field->kind == JAVA_REFERENCE) {
        vm_ref copy;
        SITU_TRY(send(self, place->device, value.l, &copy));
        value.j = copy;
    }
    return access_field(self, place, true, &value);
}

static situ_status access_promoted(const host_thread *self, const field_place *place, bool is_write,
                                   jvalue *value)
{
    JNIEnv *env = self->env;
    java_kind kind = place->field->kind;
    jobject proxy;
    jfieldID id;
    SITU_TRY(watch_original(self, place->promoted, &proxy));
    SITU_TRY(jvm_field_id(env, place->field, &id, self->error));
    if (kind != JAVA_REFERENCE && is_write)
        bridge_set_field(env, proxy, id, kind, (uint64_t)value->j);
    else if (kind != JAVA_REFERENCE)
        value->j = (jlong)bridge_get_field(env, proxy, id, kind);
    else if (is_write)
        (*env)->SetObjectField(env, proxy, id, value->l);
    else
        value->l = (*env)->GetObjectField(env, proxy, id);
    return SITU_OK;
}

situ_status field_get(const host_thread *self, jint field, uint64_t handle, jvalue *out)
{
    field_place place;
    SITU_TRY(locate(self, field, handle, &place));
    return release(self, &place,
                   place.promoted ? access_promoted(self, &place, false, out) : load(self, &place, out));
}

situ_status field_set(const host_thread *self, jint field, uint64_t handle, jvalue value)
{
    field_place place;
    SITU_TRY(locate(self, field, handle, &place));
    return release(self, &place,
                   place.promoted ? access_promoted(self, &place, true, &value) : store(self, &place, value));
}
