/* Packing copies objects of the host into a heap image. */
#ifndef SITU_RUNTIME_MARSHAL_PACK_H
#define SITU_RUNTIME_MARSHAL_PACK_H

#include "runtime/marshal/heap_image.h"
#include "runtime/marshal/layout.h"

typedef enum {
    PACK_VALUES,    /* only what may cross as an argument; its arrays become copied arrays */
    PACK_TRIAL,     /* the same, to learn whether it may; the device need not be owned */
    PACK_GRAPH,     /* all that is reachable */
    PACK_CONSTANTS, /* the same, but for what the device has among its constants */
} pack_mode;

typedef struct {
    size_t offset;
    layout *shape;
    bool is_deep;
} packed_object;

/* One packer packs each object once. Members after the first three start as zero. */
typedef struct {
    const host_thread *self;
    heap_image *image;
    pack_mode mode;
    bool omits_frames;     /* of a Throwable, which is to have a backtrace instead */
    bool omits_suppressed; /* the list of a Throwable, which needs room on the heap */
    bool keeps_hashes;
    bool met_hash_table;
    jobject numbering;
    VECTOR(packed_object) objects; /* by their numbers */
    size_t filled_count;
    const java_class *holder; /* of the reference that is being followed */
} packer;

situ_status pack(packer *packing, jobject object, heap_image_ref *out);
void packer_release(packer *packing);

/* Packs one object with a packer of its own, and places it. Nothing holds the copy yet. */
situ_status pack_and_place(const host_thread *self, remote *device, pack_mode mode, jobject object,
                           vm_ref *out);

/*
 * The device's lasting copy of the object (constants.h). It is made, with all it reaches, if there is none.
 */
situ_status pack_constant(const host_thread *self, remote *device, jobject object, vm_ref *out);

#endif
