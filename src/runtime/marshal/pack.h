/* Packing copies objects of the host into a heap image. */
#ifndef SITU_RUNTIME_MARSHAL_PACK_H
#define SITU_RUNTIME_MARSHAL_PACK_H

#include "runtime/marshal/packer.h"

situ_status pack(packer *packing, jobject object, pack_mode mode, heap_image_ref *out);
void packer_release(packer *packing);

/* Packs one object with a packer of its own, and places it. Nothing holds the copy yet. */
situ_status pack_and_place(const host_thread *self, remote *device, pack_mode mode, jobject object,
                           vm_ref *out);

/* The same for an object that code refers to, whose replica is lasting. */
situ_status pack_lasting(const host_thread *self, remote *device, pack_mode mode, jobject object,
                         vm_ref *out);

/* The same for the array in a table's field. */
situ_status pack_table(const host_thread *self, remote *device, const static_table *field, jobject array,
                       vm_ref *out);

/* A literal, a Class or something of the JDK's own. */
static inline situ_status pack_constant(const host_thread *self, remote *device, jobject object, vm_ref *out)
{
    return pack_lasting(self, device, PACK_FROZEN, object, out);
}

#endif
