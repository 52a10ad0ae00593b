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
    const JNIEnv *owner;                      /* which stands for its thread; NULL while the device is free */
    const struct unlocked_call *taken_within; /* the owner's innermost at the time, if any */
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

    struct { /* marshal/replicas */
        item_index by_original, by_copy;
        reference_list lasting;
        size_t purge_count;
        jweak garbage; /* shows whether the host has collected since the last purge */
        VECTOR(const java_class *) opaque_classes;
        size_t resident_count; /* of the resident arrays that it has ever got */
    } replicas;

    struct { /* marshal/watchlists */
        VECTOR(struct watchlist *) lists;
        uint64_t call_count;           /* of the calls and batches that have ended */
        uint64_t added_bytes;          /* since the last sweep */
        VECTOR(java_method *) running; /* the entries of the call or batch that is under way */
        struct heap_image *arguments;  /* of that call */
        bool has_run;                  /* or is about to */
    } watched;

    VECTOR(struct static_cell *) static_cells; /* sharing/cells */
    bool has_turn;                             /* sharing/sharing */

    struct { /* sharing/loans */
        reference_list borrowers;
        size_t collected_count;
    } loans;

    struct { /* sharing/sweep */
        uint64_t work_nanos, most_nanos, kept_bytes;
        size_t collected_count;
    } sweep;

    reference_list roots;     /* requests/roots */
    unsigned spare_slot_turn; /* requests/raise */
    uint64_t shard_bytes;     /* arrays/stores */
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

static inline uint32_t remote_hash_salt(const remote *device)
{
    return device->number * UINT32_C(0x9e3779b9);
}

/* Of an object that the device made. */
static inline jint remote_identity_hash(const host_thread *self, const remote *device, vm_ref object)
{
    uint32_t granule = (uint32_t)(remote_address(self, object) / VM_OBJECT_ALIGNMENT);
    return vm_hash_of_granule(granule, remote_hash_salt(device));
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

typedef enum {
    REMOTE_TAKEN,
    REMOTE_BORROWED, /* its owner is this thread, or waits for it; its memory may be read meanwhile */
    REMOTE_REFUSED,  /* waiting would be a deadlock */
} remote_hold;

/* For a thread that owns another device already. */
situ_status remote_try_acquire(const host_thread *self, remote *device, bool may_borrow, remote_hold *out);
void remote_release(const host_thread *self, remote *const *devices, size_t count);

/*
 * Waits until each is free, or has an owner that cannot go on without the session's lock. For as long as the
 * caller keeps that lock, it may then use memory of theirs that holds no objects.
 */
situ_status remote_await_stopped(const host_thread *self, remote *const *devices, size_t count,
                                 bool *are_free);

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
