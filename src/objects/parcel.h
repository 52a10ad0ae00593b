/*
 * Objects on their way to a device, laid out in the host's memory. Nothing reaches the device until the whole
 * parcel is known to fit, so nothing is ever half copied.
 */
#ifndef SITU_OBJECTS_PARCEL_H
#define SITU_OBJECTS_PARCEL_H

#include "objects/remote.h"

/* An object that is on the device already, or one that is in the parcel and counted from its start. */
typedef struct {
    vm_ref value;
    bool is_inside;
} parcel_ref;

/* An array of the host whose copy is in the parcel. */
typedef struct {
    jarray array; /* global */
    const java_class *class;
    size_t offset;
    bool is_only_read; /* so nothing comes back */
} parcel_loan;

/* Zeroed but for its device, a parcel is empty and ready. */
typedef struct {
    remote *device;
    VECTOR(uint8_t) bytes;
    VECTOR(size_t) links; /* where references to its own objects are */
    VECTOR(parcel_loan) loans;
    reference_list pins; /* the device's objects that it names, and once it is placed, its arrays */
    vm_ref base;
} parcel;

/* Adds a zeroed object with its header. For an array `detail` is the length; for a Class, what it mirrors. */
situ_status parcel_add(const actor *self, parcel *cargo, java_class *class, uint32_t detail, size_t *offset);

/* Gives the object that was added last the identity hash of one of the host. */
situ_status parcel_add_hash(const actor *self, parcel *cargo, size_t offset, jobject object);

situ_status parcel_link(const actor *self, parcel *cargo, size_t offset, parcel_ref target);
situ_status parcel_pin(const actor *self, parcel *cargo, vm_ref object);

/* Writes it to the device's heap, or to an address that the caller has room at. */
situ_status parcel_place(const actor *self, parcel *cargo);
situ_status parcel_place_at(const actor *self, parcel *cargo, uint64_t address);

/* Makes its references right for that address, and leaves the writing to the caller. */
situ_status parcel_relocate(const actor *self, parcel *cargo, uint64_t address);

/* How far a parcel is filled. */
typedef struct {
    size_t bytes, links, loans, pins;
} parcel_mark;

static inline parcel_mark parcel_mark_of(const parcel *cargo)
{
    return (parcel_mark){cargo->bytes.count, cargo->links.count, cargo->loans.count, cargo->pins.count};
}

void parcel_roll_back(const actor *self, parcel *cargo, parcel_mark mark);

/* Empties it, and keeps or frees its memory. */
void parcel_clear(const actor *self, parcel *cargo);
void parcel_release(const actor *self, parcel *cargo);

static inline parcel_ref parcel_inside(const actor *self, size_t offset)
{
    return (parcel_ref){(vm_ref)(offset >> self->session->reference_shift), true};
}

/* Once it is placed. */
static inline vm_ref parcel_resolve(const parcel *cargo, parcel_ref object)
{
    return object.is_inside ? cargo->base + object.value : object.value;
}

#endif
