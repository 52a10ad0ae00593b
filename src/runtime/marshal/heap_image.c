/*
 * An image is built before its address is known. So a reference from one of its objects to another counts
 * from the image's start, and `links` lists where such references are. Placing the image takes room on the
 * heap, adds that address to each link, and writes all the bytes in one transfer. A string, on a DPU, where a
 * reference is an address:
 *
 *     built:              0: String {value = 16}      16: byte[] "hi"       links: the offset of `value`
 *     placed at 4000:  4000: String {value = 4016}  4016: byte[] "hi"
 *
 * A reference to an object that is on the device already is final from the start. It is also listed in
 * `pins`, which the image's user registers (core/pins.h), since the device may collect before it has seen the
 * reference.
 *
 * A batch's image waits, and meanwhile another may bring the device a replica of one of its objects.
 * References to that object then go to the replica, and its bytes in the image are garbage.
 *
 * The bytes stay on the host after they are placed. copy_back.c compares them with the device's lent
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
    return layout_announce(self, shape);
}

situ_status heap_image_add(const host_thread *self, heap_image *image, java_class *class, uint32_t detail,
                           size_t *offset)
{
    SITU_TRY(announce(self, class));
    SITU_TRY(extend(self, image, layout_object_bytes(class, detail), offset));
    memcpy(image->bytes.items + *offset + VM_CLASS_OFFSET, &class->number, sizeof class->number);
    memcpy(image->bytes.items + *offset + VM_LENGTH_OFFSET, &detail, sizeof detail);
    return SITU_OK;
}

situ_status heap_image_add_hash(const host_thread *self, heap_image *image, size_t offset, jobject object)
{
    jint hash = jvm_identity_hash(self->session->host, object);
    size_t hash_offset = 0;
    SITU_TRY(extend(self, image, VM_OBJECT_ALIGNMENT, &hash_offset));
    memcpy(image->bytes.items + hash_offset, &hash, sizeof hash);
    image->bytes.items[offset + VM_FLAGS_OFFSET] |= VM_FLAG_HASH_FOLLOWS;
    return SITU_OK;
}

situ_status heap_image_add_replica(const host_thread *self, heap_image *image, size_t offset, jobject object,
                                   replica **out)
{
    if (!vector_reserve(&image->replicas, image->replicas.count + 1))
        return situ_fail_memory(self->error);
    SITU_TRY(replicas_add(self, image->device, object, image, heap_image_inside(self, offset).value, out));
    image->replicas.items[image->replicas.count++] = *out;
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

static situ_status replace(const host_thread *self, heap_image *image, vm_ref inside, const replica *placed)
{
    watchlists_expose(image->device, placed->watched);
    if (!table_put(&image->replaced, &inside, sizeof inside, (void *)(uintptr_t)placed->copy))
        return situ_fail_memory(self->error);
    return heap_image_pin(self, image, placed->copy);
}

static situ_status replace_replicas(const host_thread *self, heap_image *image)
{
    for (size_t i = image->replicas.count; i-- > 0;) {
        replica *pending = image->replicas.items[i], *placed = replicas_rival(image->device, pending);
        if (!placed)
            continue;
        SITU_TRY(replace(self, image, pending->copy, placed));
        if (pending->is_lasting)
            SITU_TRY(replicas_make_lasting(self, image->device, placed));
        image->replicas.items[i] = image->replicas.items[--image->replicas.count];
        replicas_drop(self, image->device, pending);
    }
    return SITU_OK;
}

/* If the host has changed an array of primitives since it was lent, the call must still see it as it was. */
static situ_status replace_arrays(const host_thread *self, heap_image *image)
{
    VECTOR_EACH (lent, &image->arrays) {
        const replica *placed = replicas_find(self, image->device, lent->array, NULL);
        const watch *member = placed ? placed->watched : NULL;
        const uint8_t *elements = image->bytes.items + lent->offset + VM_ELEMENTS_OFFSET;
        if (!member ||
            (watch_is_of_primitives(member) && memcmp(member->shadow + VM_ELEMENTS_OFFSET, elements,
                                                      member->size_bytes - VM_ELEMENTS_OFFSET) != 0))
            continue;
        SITU_TRY(replace(self, image, heap_image_inside(self, lent->offset).value, placed));
        lent->is_only_read = true;
    }
    return SITU_OK;
}

situ_status heap_image_relocate(const host_thread *self, heap_image *image, uint64_t address)
{
    SITU_TRY(replace_replicas(self, image));
    if (image->device->watched.lists.count > 0)
        SITU_TRY(replace_arrays(self, image));
    image->base = (vm_ref)(address >> self->session->reference_shift);
    VECTOR_EACH (offset, &image->links) {
        heap_image_ref target = {.is_inside = true};
        memcpy(&target.value, image->bytes.items + *offset, sizeof target.value);
        vm_ref resolved = heap_image_resolve(image, target);
        memcpy(image->bytes.items + *offset, &resolved, sizeof resolved);
    }
    VECTOR_EACH (lent, &image->arrays)
        SITU_TRY(heap_image_pin(self, image, heap_image_object_at(self, image, lent->offset)));
    return SITU_OK;
}

/* After a failure all stay listed, so that all are dropped. */
situ_status heap_image_commit(const host_thread *self, heap_image *image)
{
    VECTOR_EACH (pending, &image->replicas) {
        watch *member = (*pending)->watched;
        if (member)
            memcpy(member->shadow, image->bytes.items + remote_address(self, (*pending)->copy),
                   member->size_bytes);
        SITU_TRY(replicas_place(self, image->device, *pending, image->base + (*pending)->copy));
    }
    image->replicas.count = 0;
    return SITU_OK;
}

situ_status heap_image_place_at(const host_thread *self, heap_image *image, uint64_t address)
{
    SITU_TRY(heap_image_relocate(self, image, address));
    SITU_TRY(remote_write(self, image->device, address, image->bytes.items, image->bytes.count));
    return heap_image_commit(self, image);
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
    while (image->replicas.count > mark.replicas)
        replicas_drop(self, image->device, image->replicas.items[--image->replicas.count]);
    image->bytes.count = mark.bytes;
    image->links.count = mark.links;
    image->pins.count = mark.pins;
}

void heap_image_clear(const host_thread *self, heap_image *image)
{
    heap_image_roll_back(self, image, (heap_image_mark){0});
    table_release(&image->replaced);
    table_release(&image->arrays_by_hash);
    image->indexed_count = image->base = 0;
    image->has_shared_lent = false;
}

void heap_image_release(const host_thread *self, heap_image *image)
{
    heap_image_clear(self, image);
    vector_release(&image->bytes);
    vector_release(&image->links);
    vector_release(&image->arrays);
    vector_release(&image->replicas);
    vector_release(&image->pins);
}
