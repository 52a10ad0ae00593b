/* Reads the headers of objects (vm/protocol.h). */
#ifndef SITU_VM_OBJECT_H
#define SITU_VM_OBJECT_H

#include "vm/memory.h"

/* An object's first 8 bytes. */
typedef uint64_t vm_header;

static inline vm_header vm_header_of(vm_ref object)
{
    return vm_load_pair(vm_address_of(object));
}

/* These two raise NullPointerException. */
static inline vm_address vm_address_of_present(vm_ref object)
{
    if (!object)
        vm_raise_null_pointer();
    return vm_address_of(object);
}

static inline vm_header vm_header_of_present(vm_ref object)
{
    return vm_load_pair(vm_address_of_present(object));
}

static inline uint32_t vm_header_class(vm_header header)
{
    return (uint16_t)header;
}

static inline bool vm_header_has_hash(vm_header header)
{
    return (uint32_t)header & VM_FLAG_HASH_FOLLOWS << 8 * VM_FLAGS_OFFSET;
}

static inline uint32_t vm_header_length(vm_header header)
{
    return vm_high(header);
}

static inline uint32_t vm_ask(uint32_t class, uint32_t question)
{
    return (uint32_t)vm_lookup(VM_KEY(class, question));
}

static inline vm_granule vm_array_granules(uint32_t length, uint32_t element_shift)
{
    uint32_t per_granule_shift = VM_GRANULE_SHIFT - element_shift;
    return 1 + ((length + (1U << per_granule_shift) - 1) >> per_granule_shift);
}

/* Without the hash that may follow. */
static inline vm_granule vm_object_granules(vm_header header, uint32_t shape)
{
    if (shape & VM_SHAPE_ARRAY)
        return vm_array_granules(vm_header_length(header), shape & VM_SHAPE_SHIFT_MASK);
    return shape >> VM_GRANULE_SHIFT;
}

#endif
