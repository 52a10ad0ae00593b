/*
 * The host's side of one device's image of a loop's state (vm/cpu/loop_protocol.h). It outlasts a run, so
 * that the next sends only what differs. A run starts with image_begin, adds its roots, and calls image_seal.
 * It may add more later. Each of those ends with image_send.
 */
#ifndef SITU_RUNTIME_LOOPS_IMAGE_H
#define SITU_RUNTIME_LOOPS_IMAGE_H

#include "runtime/core/remote.h"
#include "runtime/marshal/layout.h"

typedef enum {
    IMAGE_COPY,
    IMAGE_CELL,     /* of a static field: an array of one element */
    IMAGE_STAND_IN, /* empty, for an object that stays on the host */
    IMAGE_RESIDENT, /* empty but for the offset of its view */
} image_role;

typedef struct image_object {
    jweak host; /* NULL for a cell */
    const java_field *field;
    layout *shape;
    image_role role;
    uint32_t offset, size_bytes, length;
    uint32_t hash;
    uint32_t run;                      /* the last that reached it */
    uint32_t referrer_count;           /* in that run */
    const struct image_object *holder; /* one of those referrers; NULL for a root */
} image_object;

typedef VECTOR(image_object *) image_objects;

/* The owner sets the first four members, and the rest start as zero. */
typedef struct {
    uint32_t worker; /* that has the base region */
    uint64_t base_address, state_address;
    jclass resident_class;

    uint64_t most_bytes;
    uint32_t run;
    bool is_sealed, is_broken;
    bool needs_restart;    /* what was added after the sealing must be there from the start of a run */
    image_objects objects; /* by their offsets */
    image_objects unfilled;
    image_objects residents;           /* that this run reaches, in the order of finding */
    const java_class *synchronising;   /* some class that it reaches and that threads may rely on */
    VECTOR(const java_field *) unused; /* that were left null, or belong to stand-ins */
    item_index by_hash;
    table cells;
    jobject kept; /* global: a Numbering that keeps this run's objects alive */
    uint64_t size_bytes, live_bytes;
    VECTOR(uint8_t) bytes; /* as the device has them, or will */
    VECTOR(byte_range) unsent;
} loop_image;

/* SITU_UNSUPPORTED, from any of these, says why the state cannot travel. */
void image_begin(const host_thread *self, loop_image *image, uint64_t most_bytes);
situ_status image_add(const host_thread *self, loop_image *image, jobject root, vm_ref *out);
situ_status image_add_cell(const host_thread *self, loop_image *image, const java_field *field, vm_ref *out);
situ_status image_seal(const host_thread *self, loop_image *image);
situ_status image_send(const host_thread *self, loop_image *image);

/* Lets the host free the run's objects. */
void image_end(const host_thread *self, loop_image *image);

/* After a failure that leaves open what the device has. */
void image_distrust(loop_image *image);

/* Fails, and asks for another run that has all of the image from its start. */
situ_status image_ask_for_restart(const host_thread *self, loop_image *image);

uint64_t image_unsent_bytes(const loop_image *image);
situ_status image_set_view(const host_thread *self, loop_image *image, const image_object *resident,
                           uint32_t view);

/* Whether code has been compiled meanwhile that uses a field which the image lacks. */
bool image_lacks_field(const loop_image *image);

/* The object that has the byte at that offset, or NULL. */
image_object *image_object_at(const loop_image *image, uint64_t offset);

/* NULL if the reference points outside the image. */
static inline image_object *image_object_of(const loop_image *image, vm_ref object)
{
    return image_object_at(image, ((uint64_t)object << VM_CPU_REF_SHIFT) - image->state_address);
}

/* Whether instances of the class cannot be copied. */
bool image_stays_on_host(const layout *shape);

#endif
