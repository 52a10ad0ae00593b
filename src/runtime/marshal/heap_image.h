/*
 * A heap image is objects on their way to a device, laid out in the host's memory as they will lie on the
 * heap. Nothing reaches the device until the whole image is known to fit, so nothing is ever half copied.
 */
#ifndef SITU_RUNTIME_MARSHAL_HEAP_IMAGE_H
#define SITU_RUNTIME_MARSHAL_HEAP_IMAGE_H

#include "runtime/marshal/replicas.h"

/* An object that is on the device already, or one that is in the heap image and counted from its start. */
typedef struct {
    vm_ref value;
    bool is_inside;
} heap_image_ref;

/* An array of the host that is lent: its copy in the heap image serves one call. */
typedef struct {
    jarray array; /* global */
    layout *shape;
    size_t offset;
    bool is_only_read; /* so nothing comes back */
    bool is_shared;    /* lent_arrays.h */
} heap_image_array;

/* Zeroed but for its device, a heap image is empty and ready. */
typedef struct heap_image {
    remote *device;
    VECTOR(uint8_t) bytes;
    VECTOR(size_t) links; /* where references to its own objects are */
    VECTOR(heap_image_array) arrays;
    VECTOR(replica *) replicas; /* that are pending */
    reference_list pins;        /* the device's objects that it names, and once it is placed, its arrays */
    table replaced; /* from an object's place in the image to the replica that has been placed meanwhile */
    vm_ref base;    /* 0 until it has its address */
    table arrays_by_hash; /* lent_arrays.h */
    size_t indexed_count;
    bool has_shared_lent;
} heap_image;

/* Adds a zeroed object with its header. For an array `detail` is the length; for a Class, what it mirrors. */
situ_status heap_image_add(const host_thread *self, heap_image *image, java_class *class, uint32_t detail,
                           size_t *offset);

/* Gives the object that was added last the identity hash of one of the host. */
situ_status heap_image_add_hash(const host_thread *self, heap_image *image, size_t offset, jobject object);

/* Makes the object at the offset a replica of one of the host. */
situ_status heap_image_add_replica(const host_thread *self, heap_image *image, size_t offset, jobject object,
                                   replica **out);

situ_status heap_image_link(const host_thread *self, heap_image *image, size_t offset, heap_image_ref target);
situ_status heap_image_pin(const host_thread *self, heap_image *image, vm_ref object);

/*
 * Writes it to the device's heap, or to an address that the caller has room at. Finding room may collect, so
 * the caller has registered the pins.
 */
situ_status heap_image_place(const host_thread *self, heap_image *image);
situ_status heap_image_place_at(const host_thread *self, heap_image *image, uint64_t address);

/*
 * For a caller that does the writing. The first makes its references right for that address. The second, once
 * the bytes are sure to arrive, places its replicas.
 */
situ_status heap_image_relocate(const host_thread *self, heap_image *image, uint64_t address);
situ_status heap_image_commit(const host_thread *self, heap_image *image);

/* How far a heap image is filled. */
typedef struct {
    size_t bytes, links, arrays, replicas, pins;
} heap_image_mark;

static inline heap_image_mark heap_image_mark_of(const heap_image *image)
{
    return (heap_image_mark){image->bytes.count, image->links.count, image->arrays.count,
                             image->replicas.count, image->pins.count};
}

void heap_image_roll_back(const host_thread *self, heap_image *image, heap_image_mark mark);

/* Empties it, and keeps or frees its memory. */
void heap_image_clear(const host_thread *self, heap_image *image);
void heap_image_release(const host_thread *self, heap_image *image);

static inline heap_image_ref heap_image_inside(const host_thread *self, size_t offset)
{
    return (heap_image_ref){(vm_ref)(offset >> self->session->reference_shift), true};
}

/* These two give references on the device, once the heap image is placed. */
static inline vm_ref heap_image_resolve(const heap_image *image, heap_image_ref object)
{
    if (!object.is_inside)
        return object.value;
    uintptr_t placed = image->replaced.entries
                           ? (uintptr_t)table_get(&image->replaced, &object.value, sizeof object.value)
                           : 0;
    return placed ? (vm_ref)placed : image->base + object.value;
}

static inline vm_ref heap_image_object_at(const host_thread *self, const heap_image *image, size_t offset)
{
    return heap_image_resolve(image, heap_image_inside(self, offset));
}

#endif
