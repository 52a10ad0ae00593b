/*
 * A replica that can change is watched. Its watch has a shadow: the bytes that the device had when the two
 * sides last agreed. What the host had then is in a snapshot, which situ.internal.Watchlist keeps. A device
 * has a watchlist for each class, so that a call need look only at the classes that it may use.
 */
#ifndef SITU_RUNTIME_MARSHAL_WATCHLISTS_H
#define SITU_RUNTIME_MARSHAL_WATCHLISTS_H

#include "runtime/core/remote.h"
#include "runtime/marshal/layout.h"

typedef struct watchlist watchlist;

typedef struct {
    watchlist *list;
    size_t index;
    vm_ref copy; /* 0 until it is placed, and once it is dropped */
    bool is_dropped;
    const static_table *table; /* if the device can reach it only through that field */
    uint64_t first_call;       /* the device's call_count when it was added */
    size_t first_twin;         /* its first part among those of the list, plus one; 0 if it has no twin */
    size_t size_bytes;
    _Alignas(8) uint8_t shadow[];
} watch;

struct watchlist {
    layout *shape;
    jobject java; /* global */
    VECTOR(watch *) members;
    size_t size_bytes; /* of the members */
    bool has_dropped;
    bool is_of_statics; /* a static field has reached a member */

    /* During a call. */
    access_set use;
    bool is_adopted; /* it has got a member from the device, which the call may use in any way */
    bool is_current; /* the device has the host's changes */
    bool is_written; /* perhaps, since its changes were last taken */

    struct {                   /* sharing/twins */
        reference_list blocks; /* the directory first */
        VECTOR(struct twin_part) parts;
        uint64_t refusals, next_try; /* after the heap had no room, a call_count */
        bool is_unsettled;           /* a change may not have been taken */
    } twins;
};

/* The shadow is left to the caller. `snapshot` gets the object to read the state from. */
situ_status watchlists_add(const host_thread *self, remote *device, layout *shape, jobject object,
                           bool has_other_replica, size_t size_bytes, watch **out, jobject *snapshot);

/* For a member that the device may have written already. */
void watchlists_adopt(const remote *device, const watch *member);

/* For a member to which the device gets another reference. */
void watchlists_expose(const remote *device, watch *member);

/* Calls no Java, so the member stays in its list until watchlists_tidy. */
void watchlists_drop(watch *member);
situ_status watchlists_tidy(const host_thread *self, watchlist *list);

/* Each calls the method of situ.internal.Watchlist that has its name. */
situ_status watch_original(const host_thread *self, const watch *member, jobject *out);
situ_status watch_snapshot(const host_thread *self, const watch *member, jobject *out);
situ_status watch_copy(const host_thread *self, const watch *member, jobject *out);
situ_status watch_install(const host_thread *self, const watch *member, jobject snapshot);

static inline bool watch_may_be_written(const watch *member)
{
    return !member->table || member->table->may_be_written;
}

static inline bool watch_is_of_primitives(const watch *member)
{
    const java_class *component = member->list->shape->class->component;
    return component && component->kind != JAVA_REFERENCE;
}

#endif
