/* What a worker's iterations have changed, on its way into the host's objects. */
#ifndef SITU_RUNTIME_LOOPS_CHANGES_H
#define SITU_RUNTIME_LOOPS_CHANGES_H

#include "runtime/loops/image.h"
#include "runtime/marshal/unpack.h"
#include "vm/cpu/loop_protocol.h"

/* The changed bytes of one object, as offsets in it. Not every byte differs. */
typedef struct {
    const image_object *object;
    uint32_t first, end;
    const uint8_t *bytes; /* from the first on */
} object_change;

/* Zeroed, it is empty. */
typedef struct {
    vm_loop_outcome *outcome; /* with all that follows it */
    VECTOR(object_change) objects;
} loop_changes;

/* For a worker that has replied with the size of its outcome: makes room for that, and parses it once it is
 * there. */
situ_status changes_allocate(const host_thread *self, const remote *worker, loop_changes *out);
situ_status changes_parse(const host_thread *self, const loop_image *image, const remote *worker,
                          loop_changes *out);
void changes_release(loop_changes *changes);

/* An element of a long[] of the image, as the worker has left it. */
int64_t changes_long(const loop_changes *changes, const loop_image *image, const image_object *array,
                     size_t index);

/* Makes the new objects, and writes the changed fields and elements and no others. */
situ_status changes_apply(const host_thread *self, const loop_image *image, remote *worker,
                          uint64_t survivors, const loop_changes *changes);

/* After a worker that ran alone, which has put them in the device's image. */
void changes_note_in_image(const loop_changes *changes, loop_image *image);

/* For the arguments of a host call. An object of the image that may have changed is copied too. */
unpacker changes_unpacker(const host_thread *self, const loop_image *image, remote *worker);

#endif
