/*
 * A replica is a device's copy of an object of the host, its original, such that the two count as one object.
 * A device has at most one for each original, and it comes back as the original, so `==` holds. It does not
 * matter which side made the object. If the object can change, the replica has a watch (watchlists.h).
 *
 * A replica in a heap image that is not yet placed is pending, and only that image finds it. Neither side
 * keeps the other's object alive, unless the replica is lasting: code refers to it, as to a literal.
 */
#ifndef SITU_RUNTIME_MARSHAL_REPLICAS_H
#define SITU_RUNTIME_MARSHAL_REPLICAS_H

#include "runtime/marshal/watchlists.h"

typedef struct replica {
    struct original *original;
    const remote *device;
    const void *image; /* NULL unless it is pending */
    vm_ref copy;       /* while it is pending, from the image's start */
    bool is_lasting;
    watch *watched;
} replica;

/* The placed replica, or else the one that is pending in the image, which may be NULL. Or NULL. */
replica *replicas_find(const host_thread *self, const remote *device, jobject object, const void *image);

/* The placed replica of a pending one's original, or NULL. */
replica *replicas_rival(const remote *device, const replica *pending);
replica *replicas_at(const remote *device, vm_ref copy);

/* NULL if the object is no replica, or the host has collected its original. */
jobject replicas_original(const host_thread *self, remote *device, vm_ref copy);

/* With no image it is placed. */
situ_status replicas_add(const host_thread *self, remote *device, jobject object, const void *image,
                         vm_ref copy, replica **out);

/* Watches a placed replica that the device has had before, as these bytes. */
situ_status replicas_adopt(const host_thread *self, remote *device, replica *placed, layout *shape,
                           const uint8_t *bytes, size_t size_bytes);

/* Gives a pending replica its place. If that fails, the caller drops it. */
situ_status replicas_place(const host_thread *self, remote *device, replica *pending, vm_ref copy);
situ_status replicas_make_lasting(const host_thread *self, remote *device, replica *kept);

/* Frees it. It calls no Java. */
void replicas_drop(const host_thread *self, remote *device, replica *dropped);

/* Drops the placed replicas for which the test holds. It may see one twice. */
void replicas_drop_if(const host_thread *self, remote *device,
                      bool (*test)(void *context, const replica *placed), void *context);

/* Drops those whose originals the host has collected, if there may be many. */
void replicas_purge(const host_thread *self, remote *device);

#endif
