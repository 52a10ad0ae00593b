/* The host's side of one device. Only the thread that owns a device may touch it or its memory. */
#ifndef SITU_RUNTIME_CORE_REMOTE_H
#define SITU_RUNTIME_CORE_REMOTE_H

#include "runtime/core/session.h"
#include "vm/protocol.h"

typedef VECTOR(vm_ref) reference_list;

struct remote {
    uint32_t number;
    const JNIEnv *owner;
    bool started;

    /* exchange.h */
    vm_control_block control;
    size_t order_bytes;
    unsigned waiting_requests;
    jthrowable failure; /* global */

    /* heap.h */
    uint64_t stretch_address, stretch_bytes;
    uint64_t wanted_bytes;
    unsigned spare_turn;

    /* proxies.h */
    table proxies;
    VECTOR(struct proxy *) proxy_list;
    size_t proxy_sweep_count;

    /* constants.h */
    jobject constant_objects; /* a Numbering */
    reference_list constants; /* by the same numbers */
    table constant_numbers;

    VECTOR(struct static_cell *) cells;  /* statics.h */
    VECTOR(const reference_list *) pins; /* roots.h; any thread may change it */
    reference_list kept;                 /* likewise */
    VECTOR(size_t *) kept_places;
    reference_list roots;

    /* field_cache.h */
    struct field_cache *fields;
    bool has_cached_fields;

    uint64_t shard_bytes; /* runtime/arrays/stores/heap_blocks.h */
};

/* A handle names an object (situ.internal.Native). */
static inline uint64_t handle_make(const java_class *class, const remote *device, vm_ref object)
{
    return (uint64_t)class->number << 48 | (uint64_t)device->number << 32 | object;
}

static inline uint16_t handle_class(uint64_t handle)
{
    return (uint16_t)(handle >> 48);
}

static inline uint16_t handle_device(uint64_t handle)
{
    return (uint16_t)(handle >> 32);
}

static inline uint64_t remote_address(const host_thread *self, vm_ref object)
{
    return (uint64_t)object << self->session->reference_shift;
}

static inline uint64_t round_to_words(uint64_t size_bytes)
{
    return (size_bytes + VM_OBJECT_ALIGNMENT - 1) & ~(uint64_t)(VM_OBJECT_ALIGNMENT - 1);
}

situ_status remote_numbered(const host_thread *self, int64_t number, remote **out);

/* Waits until all are free and takes them at once, so that two threads never hold half of each other's. */
situ_status remote_acquire(const host_thread *self, remote *const *devices, size_t count);

/* Takes one device, and unlike remote_acquire leaves its cached fields as they are. */
situ_status remote_acquire_for_fields(const host_thread *self, remote *device);
void remote_release(const host_thread *self, remote *const *devices, size_t count);

/* The devices' numbers, for the caller to free. NULL when memory runs out. */
uint32_t *remote_numbers(remote *const *devices, size_t count);

/* Addresses and sizes are multiples of 8. */
situ_status remote_read(const host_thread *self, const remote *device, uint64_t address, void *to,
                        size_t size_bytes);
situ_status remote_write(const host_thread *self, const remote *device, uint64_t address, const void *from,
                         size_t size_bytes);

#endif
