/*
 * A `remote` is the host's side of one device. Only the thread that owns a device may give it orders or touch
 * its memory, so each use of a device lies between remote_acquire and remote_release. All these functions
 * need the session's lock.
 */
#ifndef SITU_RUNTIME_CORE_REMOTE_H
#define SITU_RUNTIME_CORE_REMOTE_H

#include "runtime/core/session.h"
#include "vm/protocol.h"

typedef VECTOR(vm_ref) reference_list;

struct remote {
    uint32_t number;
    const JNIEnv *owner; /* which stands for its thread; NULL while the device is free */
    unsigned waiting_threads;

    /* exchange.h */
    bool started;
    vm_control_block control;  /* the host's copy of the last reply and of the next order */
    size_t order_bytes;        /* 0 once a failure has ended the device's part in an exchange */
    unsigned waiting_requests; /* more than one while serving a request has led to another */
    jthrowable failure;        /* global */

    /* heap.h */
    uint64_t gap_address, gap_bytes;
    uint64_t wanted_bytes;

    /* pins.h */
    struct {
        VECTOR(const reference_list *) lists;
        reference_list objects;
        VECTOR(size_t *) places; /* where the holder of each object keeps its index */
    } pins;

    /* calls/field_cache.h fills it, and remote_flush_fields empties it. */
    struct {
        cache *blocks;
        cache_segment memory;
        bool is_in_use;
    } fields;

    /* The rest belongs to the layers above. Each part starts as zero, and only the module named uses it. */

    struct { /* marshal/proxies */
        table by_object;
        VECTOR(struct proxy *) all;
        size_t sweep_count;
    } proxies;

    struct {                   /* marshal/constants */
        jobject originals;     /* a Numbering */
        reference_list copies; /* by the same numbers */
        table numbers;         /* by copy */
    } constants;

    VECTOR(struct static_cell *) static_cells; /* requests/statics */
    reference_list roots;                      /* requests/roots */
    unsigned spare_slot_turn;                  /* requests/raise */
    uint64_t shard_bytes;                      /* arrays/stores */
};

/* A handle names an object on a device in 64 bits: class (16) | device (16) | reference (32). */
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

situ_status reference_list_append(const host_thread *self, reference_list *list, const reference_list *more);

situ_status remote_numbered(const host_thread *self, int64_t number, remote **out);

/* Waits until all are free and takes them at once, so that two threads never hold half of each other's. */
situ_status remote_acquire(const host_thread *self, remote *const *devices, size_t count);

/* Takes one device, and unlike remote_acquire leaves its cached fields as they are. */
situ_status remote_acquire_for_fields(const host_thread *self, remote *device);
void remote_release(const host_thread *self, remote *const *devices, size_t count);

/* Completes the pending writes of fields, and forgets the fields that were read. */
situ_status remote_flush_fields(const host_thread *self, remote *device);

/* The devices' numbers, for the caller to free. NULL when memory runs out. */
uint32_t *remote_numbers(remote *const *devices, size_t count);

/* Addresses and sizes are multiples of 8. */
situ_status remote_read(const host_thread *self, const remote *device, uint64_t address, void *to,
                        size_t size_bytes);
situ_status remote_write(const host_thread *self, const remote *device, uint64_t address, const void *from,
                         size_t size_bytes);

#endif
