/*
 * An image is built before its address is known. So a reference from one of its objects to another counts
 * from the image's start, and `links` lists where such references are. Placing the image takes room on the
 * heap, adds that address to each link, and writes all the bytes in one transfer. A string, on a DPU, where a
 * reference is an address:
 *
 *     built:              0: String {value = 16}      16: byte[] "hi"       links: the offset of `value`
 *     placed at 4000:  4000: String {value = 4016}  4016: byte[] "hi"
 *
 * A reference to an object that is on the device already is final from the start. If it came from a proxy, it
 * is also listed in `pins`, which the image's user registers (core/pins.h), since the proxy may die before
 * the device has seen the reference.
 *
 * The bytes stay on the host after they are placed. copy_back.c compares them with the device's copied
 * arrays, to find what a call wrote.
 */
#include "runtime/marshal/heap_image.h"

#include <string.h>

#include "runtime/core/heap.h"
#include "runtime/marshal/layout.h"

static situ_status extend(const host_thread *self, heap_image *image, uint64_t size_bytes, size_t *offset)
{
    uint64_t end = image->bytes.count + size_bytes;
    if (end > self->session->facts.memory_bytes - VM_PRIVATE_AREA)
        return heap_refuse(self, image->device, end);
    if (!vector_reserve(&image->bytes, end))
        return situ_fail_memory(self->error);
    *offset = image->bytes.count;
    memset(image->bytes.items + *offset, 0, size_bytes);
    image->bytes.count = end;
    return SITU_OK;
}

static situ_status announce(const host_thread *self, java_class *class)
{
    layout *shape;
    SITU_TRY(layout_of_class(self, class, &shape));
    if (!shape->is_announced)
        SITU_TRY(self->session->engine->operations->instantiated(self->session->engine, class, self->error));
    shape->is_announced = true;
    return SITU_OK;
}

situ_status heap_image_add(const host_thread *self, heap_image *image, java_class *class, uint32_t detail,
                           size_t *offset)
{
    SITU_TRY(announce(self, class));
    SITU_TRY(extend(self, image, class->component ? layout_array_bytes(class, detail) : class->instance_bytes,
                    offset));
    memcpy(image->bytes.items + *offset + VM_CLASS_OFFSET, &class->number, sizeof class->number);
    memcpy(image->bytes.items + *offset + VM_LENGTH_OFFSET, &detail, sizeof detail);
    return SITU_OK;
}

situ_status heap_image_add_hash(const host_thread *self, heap_image *image, size_t offset, jobject object)
{
    jint hash;
    SITU_TRY(bridge_identity_hash(self->env, &self->session->java, object, &hash, self->error));
    size_t hash_offset = 0;
    SITU_TRY(extend(self, image, VM_OBJECT_ALIGNMENT, &hash_offset));
    memcpy(image->bytes.items + hash_offset, &hash, sizeof hash);
    image->bytes.items[offset + VM_FLAGS_OFFSET] |= VM_FLAG_HASH_FOLLOWS;
    return SITU_OK;
}

situ_status heap_image_link(const host_thread *self, heap_image *image, size_t offset, heap_image_ref target)
{
    memcpy(image->bytes.items + offset, &target.value, sizeof target.value);
    if (target.is_inside && !vector_push(&image->links, offset))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status heap_image_pin(const host_thread *self, heap_image *image, vm_ref object)
{
    return vector_push(&image->pins, object) ? SITU_OK : situ_fail_memory(self->error);
}

situ_status heap_image_relocate(const host_thread *self, heap_image *image, uint64_t address)
{
    image->base = (vm_ref)(address >> self->session->reference_shift);
    VECTOR_EACH (offset, &image->links) {
        vm_ref target;
        memcpy(&target, image->bytes.items + *offset, sizeof target);
        target += image->base;
        memcpy(image->bytes.items + *offset, &target, sizeof target);
    }
    VECTOR_EACH (copied, &image->arrays)
        SITU_TRY(heap_image_pin(self, image, heap_image_object_at(self, image, copied->offset)));
    return SITU_OK;
}

situ_status heap_image_place_at(const host_thread *self, heap_image *image, uint64_t address)
{
    SITU_TRY(heap_image_relocate(self, image, address));
    return remote_write(self, image->device, address, image->bytes.items, image->bytes.count);
}

situ_status heap_image_place(const host_thread *self, heap_image *image)
{
    if (image->bytes.count == 0)
        return SITU_OK;
    uint64_t address;
    SITU_TRY(heap_take(self, image->device, image->bytes.count, &address));
    return heap_image_place_at(self, image, address);
}

void heap_image_roll_back(const host_thread *self, heap_image *image, heap_image_mark mark)
{
    while (image->arrays.count > mark.arrays)
        (*self->env)->DeleteGlobalRef(self->env, image->arrays.items[--image->arrays.count].array);
    image->bytes.count = mark.bytes;
    image->links.count = mark.links;
    image->pins.count = mark.pins;
}

void heap_image_clear(const host_thread *self, heap_image *image)
{
    heap_image_roll_back(self, image, (heap_image_mark){0});
}

void heap_image_release(const host_thread *self, heap_image *image)
{
    heap_image_clear(self, image);
    vector_release(&image->bytes);
    vector_release(&image->links);
    vector_release(&image->arrays);
    vector_release(&image->pins);
}
