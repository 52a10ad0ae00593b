/*
 * A heap image is objects on their way to a device, laid out in the host's memory as they will lie on the
 * heap. Nothing reaches the device until the whole image is known to fit, so nothing is ever half copied.
 */
#ifndef SITU_RUNTIME_MARSHAL_HEAP_IMAGE_H
#define SITU_RUNTIME_MARSHAL_HEAP_IMAGE_H

#include "runtime/core/remote.h"

/* An object that is on the device already, or one that is in the heap image and counted from its start. */
typedef struct {
    vm_ref value;
    bool is_inside;
} heap_image_ref;

/* An array of the host whose copy is in the heap image. */
typedef struct {
    jarray array; /* global */
    const java_class *class;
    size_t offset;
    bool is_only_read; /* so nothing comes back */
} heap_image_array;

/* Zeroed but for its device, a heap image is empty and ready. */
typedef struct {
    remote *device;
    VECTOR(uint8_t) bytes;
    VECTOR(size_t) links; /* where references to its own objects are */
    VECTOR(heap_image_array) arrays;
    reference_list pins; /* the device's objects that it names, and once it is placed, its arrays */
    vm_ref base;
} heap_image;

/* Adds a zeroed object with its header. For an array `detail` is the length; for a Class, what it mirrors. */
situ_status heap_image_add(const host_thread *self, heap_image *image, java_class *class, uint32_t detail,
                           size_t *offset);

/* Gives the object that was added last the identity hash of one of the host. */
situ_status heap_image_add_hash(const host_thread *self, heap_image *image, size_t offset, jobject object);

situ_status heap_image_link(const host_thread *self, heap_image *image, size_t offset, heap_image_ref target);
situ_status heap_image_pin(const host_thread *self, heap_image *image, vm_ref object);

/* Writes it to the device's heap, or to an address that the caller has room at. */
situ_status heap_image_place(const host_thread *self, heap_image *image);
situ_status heap_image_place_at(const host_thread *self, heap_image *image, uint64_t address);

/* Makes its references right for that address, and leaves the writing to the caller. */
situ_status heap_image_relocate(const host_thread *self, heap_image *image, uint64_t address);

/* How far a heap image is filled. */
typedef struct {
    size_t bytes, links, arrays, pins;
} heap_image_mark;

static inline heap_image_mark heap_image_mark_of(const heap_image *image)
{
    return (heap_image_mark){image->bytes.count, image->links.count, image->arrays.count, image->pins.count};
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
    return object.is_inside ? image->base + object.value : object.value;
}

static inline vm_ref heap_image_object_at(const host_thread *self, const heap_image *image, size_t offset)
{
    return heap_image_resolve(image, heap_image_inside(self, offset));
}

#endif
