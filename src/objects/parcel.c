#include "objects/parcel.h"

#include <string.h>

#include "objects/heap.h"
#include "objects/layout.h"

static situ_status extend(const actor *self, parcel *cargo, uint64_t size_bytes, size_t *offset)
{
    uint64_t end = cargo->bytes.count + size_bytes;
    if (end > self->session->facts.memory_bytes - VM_PRIVATE_AREA)
        return heap_refuse(self, cargo->device, end);
    if (!vector_reserve(&cargo->bytes, end))
        return situ_fail_memory(self->error);
    *offset = cargo->bytes.count;
    memset(cargo->bytes.items + *offset, 0, size_bytes);
    cargo->bytes.count = end;
    return SITU_OK;
}

static situ_status announce(const actor *self, java_class *class)
{
    layout *shape;
    SITU_TRY(layout_of_class(self, class, &shape));
    if (!shape->is_announced)
        SITU_TRY(self->session->engine->operations->instantiated(self->session->engine, class, self->error));
    shape->is_announced = true;
    return SITU_OK;
}

situ_status parcel_add(const actor *self, parcel *cargo, java_class *class, uint32_t detail, size_t *offset)
{
    SITU_TRY(announce(self, class));
    SITU_TRY(extend(self, cargo, class->component ? layout_array_bytes(class, detail) : class->instance_bytes,
                    offset));
    memcpy(cargo->bytes.items + *offset + VM_CLASS_OFFSET, &class->number, sizeof class->number);
    memcpy(cargo->bytes.items + *offset + VM_LENGTH_OFFSET, &detail, sizeof detail);
    return SITU_OK;
}

situ_status parcel_add_hash(const actor *self, parcel *cargo, size_t offset, jobject object)
{
    const bridge *java = &self->session->java;
    jint hash = (*self->env)->CallStaticIntMethod(self->env, java->system, java->identity_hash, object);
    SITU_TRY(actor_check(self));
    size_t hash_offset = 0;
    SITU_TRY(extend(self, cargo, VM_OBJECT_ALIGNMENT, &hash_offset));
    memcpy(cargo->bytes.items + hash_offset, &hash, sizeof hash);
    cargo->bytes.items[offset + VM_FLAGS_OFFSET] |= VM_FLAG_HASH_FOLLOWS;
    return SITU_OK;
}

situ_status parcel_link(const actor *self, parcel *cargo, size_t offset, parcel_ref target)
{
    memcpy(cargo->bytes.items + offset, &target.value, sizeof target.value);
    if (target.is_inside && !vector_push(&cargo->links, offset))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status parcel_pin(const actor *self, parcel *cargo, vm_ref object)
{
    return vector_push(&cargo->pins, object) ? SITU_OK : situ_fail_memory(self->error);
}

situ_status parcel_relocate(const actor *self, parcel *cargo, uint64_t address)
{
    cargo->base = (vm_ref)(address >> self->session->reference_shift);
    VECTOR_EACH (offset, &cargo->links) {
        vm_ref target;
        memcpy(&target, cargo->bytes.items + *offset, sizeof target);
        target += cargo->base;
        memcpy(cargo->bytes.items + *offset, &target, sizeof target);
    }
    VECTOR_EACH (loan, &cargo->loans)
        SITU_TRY(parcel_pin(self, cargo, parcel_resolve(cargo, parcel_inside(self, loan->offset))));
    return SITU_OK;
}

situ_status parcel_place_at(const actor *self, parcel *cargo, uint64_t address)
{
    SITU_TRY(parcel_relocate(self, cargo, address));
    return remote_write(self, cargo->device, address, cargo->bytes.items, cargo->bytes.count);
}

situ_status parcel_place(const actor *self, parcel *cargo)
{
    if (cargo->bytes.count == 0)
        return SITU_OK;
    uint64_t address;
    SITU_TRY(heap_take(self, cargo->device, cargo->bytes.count, &address));
    return parcel_place_at(self, cargo, address);
}

void parcel_roll_back(const actor *self, parcel *cargo, parcel_mark mark)
{
    while (cargo->loans.count > mark.loans)
        (*self->env)->DeleteGlobalRef(self->env, cargo->loans.items[--cargo->loans.count].array);
    cargo->bytes.count = mark.bytes;
    cargo->links.count = mark.links;
    cargo->pins.count = mark.pins;
}

void parcel_clear(const actor *self, parcel *cargo)
{
    parcel_roll_back(self, cargo, (parcel_mark){0});
}

void parcel_release(const actor *self, parcel *cargo)
{
    parcel_clear(self, cargo);
    vector_release(&cargo->bytes);
    vector_release(&cargo->links);
    vector_release(&cargo->loans);
    vector_release(&cargo->pins);
}
