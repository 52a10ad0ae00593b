/*
 * Nothing is proved of what a loop calls. A share ran from the same state as the next one, so the next is
 * right if this one left the state as it was, apart from what belongs to its own iterations. An iteration
 * owns the element of an indexed array that the counter names (bytecode/analysis/loop_locals.h), and all that
 * can be reached only through that element. The image counts the references to each object, which shows that
 * there is no other way to it.
 */
#include "runtime/loops/independence.h"

const char *independence_of_locals(const general_loop *loop)
{
    if (!loop->locals.is_counted || loop->locals.step < 0)
        return "it does not count up";
    for (size_t i = 0; loop->kinds[i]; i++)
        if (loop->locals.roles[i] == LOCAL_CARRIED)
            return "an iteration passes a variable on to the next";
    return NULL;
}

static bool is_indexed(const loop_round *round, const loop_image *image, const image_object *references,
                       const image_object *array)
{
    const vm_ref *locals = (const vm_ref *)(image->bytes.items + references->offset + VM_ELEMENTS_OFFSET);
    for (size_t i = 0; round->loop->kinds[i]; i++)
        if (round->loop->locals.roles[i] == LOCAL_INDEXED && image_object_of(image, locals[i]) == array)
            return true;
    return false;
}

static bool is_owned(const loop_round *round, const loop_image *image, const image_object *references,
                     const image_object *object)
{
    while (object->referrer_count == 1 && object->holder && object->holder != references)
        object = object->holder;
    return object->referrer_count == 1 && object->holder && is_indexed(round, image, references, object);
}

const char *independence_of_changes(const host_thread *self, const loop_round *round, const loop_share *share)
{
    const loop_image *image = image_of(self, share->worker);
    const round_device *device = &round->devices[share->worker / pool_of(self)->threads];
    const image_object *bits = image_object_of(image, device->bits);
    const image_object *references = image_object_of(image, device->references);
    const image_object *checked = bits;
    VECTOR_EACH (change, &share->changes.objects) {
        const image_object *object = change->object;
        bool is_asserted = /* A parallel stream may share the array inside an atomic. */
            round->loop->is_independent && !image->synchronising && object->role == IMAGE_COPY &&
            object->shape->form == CROSS_ARRAY;
        if (object != bits && object != checked && !is_asserted &&
            !is_owned(round, image, references, object))
            return "an iteration changes an object that others can reach";
        checked = object;
    }
    return NULL;
}
